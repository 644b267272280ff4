"""Campaigns that keep the senders busy, and the providers' own record of what reached them."""
import collections
import re

from tests.support import providers
from tests.support.sources import variables

AUDIENCE, MESSAGES_A_SECOND = 500, 10


class Mailings:
    """Mail is sent at most once, and the gateway's messages at least once."""

    EVERY = AUDIENCE / MESSAGES_A_SECOND

    def __init__(self, mail, gateway):
        self.mail, self.gateway = mail, gateway
        self.settings = mail.settings | gateway.settings | variables(
            notify_mail_rate=MESSAGES_A_SECOND, notify_gateway_rate=MESSAGES_A_SECOND, notify_alerts="off")
        self.audience = providers.addresses(AUDIENCE)
        self.campaigns = []  # (channel, id, title)

    def start_two(self, site):
        for channel in "email", "gateway":
            title = f"Bulletin {len(self.campaigns)}"
            self.campaigns.append((channel, providers.create(site, channel, title=title), title))

    def are_done(self, site):
        shown = (providers.show(site, campaign) for _, campaign, _ in reversed(self.campaigns))
        return not any(each["queued"] or each["generating"] for each in shown)

    def _received(self, channel, title):
        """By address, the different messages that arrived. A resent one keeps its id, and is shown once."""
        if channel == "email":
            subject = re.compile(rf"^Subject: {title}\r?$".encode(), re.MULTILINE)
            return collections.Counter(address for address, content in self.mail.mails if subject.search(content))
        different = {(message["to"], message["id"]) for message in self.gateway.taken if message["title"] == title}
        return collections.Counter(address for address, _ in different)

    def audit(self, site):
        """Gives the counts of all campaigns together, and the faults."""
        totals, faults = collections.Counter(), []
        for channel, campaign, title in self.campaigns:
            counts, received = collections.Counter(providers.counts(site, campaign)), self._received(channel, title)
            totals += counts
            in_doubt = counts["unknown"] if channel == "email" else 0
            if max(received.values(), default=0) > 1:
                faults.append(f"{title} reached someone twice")
            if counts["sent"] + in_doubt != AUDIENCE or not counts["sent"] <= len(received) <= AUDIENCE:
                faults.append(f"{title} reached {len(received)} of {AUDIENCE}, and is counted as {dict(counts)}")
        return totals, faults
