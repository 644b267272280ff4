"""conf/crontab, unchanged, under Debian's cron."""
import pathlib
import re
import subprocess

from conf.stack import CHECKOUT
from conf.stack.process import wait_until
from tests.support import pictures
from tests.support.publisher import Publishers, rss
from tests.support.sources import add
from tests.support.system import PICTURES, shell, write_settings
from tests.support.web import feed
from tests.support.web_servers import descendants

CRONTAB = CHECKOUT / "conf/crontab"
MAIL = pathlib.Path("/run/mail")


def test_the_jobs_bring_the_news_and_say_nothing(site):
    write_settings(site, site.url)
    # No job of the machine's own runs. The one other line shows that whatever a job prints would be seen.
    shell(f"""rm -f /etc/crontab /etc/cron.d/* /var/spool/cron/crontabs/* /usr/sbin/sendmail
              install -d -m 1777 {MAIL}
              printf '#!/bin/sh\\ncat > {MAIL}/$$\\n' > /usr/sbin/sendmail && chmod 755 /usr/sbin/sendmail
              echo '* * * * * root echo a control' > /etc/cron.d/control
              crontab -u tidings {CRONTAB}""")
    with Publishers() as web, subprocess.Popen(["/usr/sbin/cron", "-f"]) as cron:
        try:
            photo = web.serve("/ferry.jpg", pictures.photo())
            item = f'<item><title>Ferry resumes</title><link>{web.url("/ferry")}</link>' \
                   f'<enclosure url="{photo}" type="image/jpeg"/></item>'
            add(site, web.serve("/feed.xml", rss([item], web.url("/"))))
            site.redis.stop()  # the jobs have PostgreSQL alone, so the site must too
            assert wait_until(lambda: site.sql("SELECT 1 FROM article"), 120)
            first_round = set(descendants(cron.pid))
            assert wait_until(lambda: not first_round & set(descendants(cron.pid)), 120), "a job outstays its minute"
        finally:
            cron.terminate()
    [article] = feed(site)["articles"]
    assert article["title"] == "Ferry resumes" and article["story_id"]
    assert (PICTURES / article["thumbnail"]["large"].partition("/pictures/")[2]).is_file()
    jobs = set(re.findall(r"^[^#\n]* tidings (\w+)", CRONTAB.read_text(), re.MULTILINE))
    jobs -= {"watch", "likes"}  # which have no heartbeat
    assert jobs == {job.split()[0] for job, in site.sql("SELECT job FROM heartbeat")}
    assert {mail.read_text().partition("\n\n")[2] for mail in MAIL.iterdir()} == {"a control\n"}
