"""What has been published by a given time: a function of the clock alone.

The written stories come out one a minute, in a fixed order that then begins again. A feed holds one turn of that
order, so at any moment all its articles differ.

In stories/NAME.txt, "[category]" opens a section, and a story is "title | summary", with "| event" added where
several publishers cover the same thing."""
import dataclasses
import datetime
import pathlib
import random
import zoneinfo

from tests.samples.publishers import PUBLISHERS, Publisher

SECONDS_APART = 60


@dataclasses.dataclass(frozen=True)
class Story:
    publisher: Publisher
    section: str
    title: str
    summary: str
    event: str = ""


@dataclasses.dataclass(frozen=True)
class Article:
    number: int  # counted from 1970
    story: Story

    @property
    def published(self) -> datetime.datetime:
        zone = zoneinfo.ZoneInfo(self.story.publisher.timezone)
        return datetime.datetime.fromtimestamp(self.number * SECONDS_APART, zone)

    @property
    def path(self) -> str:
        return f"/~{self.story.publisher.slug}/{self.story.section}/{self.number}.html"

    @property
    def picture_path(self) -> str | None:
        """As in real feeds, some have none."""
        has_picture = self.story.section != "opinion" and len(self.story.title) % 11 != 0
        return self.path.removesuffix("html") + "jpg" if has_picture else None


def read_stories(publisher: Publisher) -> list[Story]:
    stories, section = [], ""
    for line in (pathlib.Path(__file__).parent / f"stories/{publisher.slug}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        else:
            stories.append(Story(publisher, section, *line.split(" | ")))
    return stories


def running_order() -> list[Story]:
    """Shuffled, but the reports of one event come within an hour or so of each other."""
    def place(story: Story) -> float:
        return random.Random(story.event or story.title).random() + random.Random(story.summary).random() / 5

    return sorted((story for publisher in PUBLISHERS.values() for story in read_stories(publisher)),
                  key=lambda story: place(story) % 1)


STORIES = running_order()


def sections(publisher: Publisher) -> list[str]:
    return sorted({story.section for story in STORIES if story.publisher is publisher})


def article(number: int, now: float) -> Article | None:
    return Article(number, STORIES[number % len(STORIES)]) if number <= now // SECONDS_APART else None


def latest(publisher: Publisher, section: str | None, now: float) -> list[Article]:
    """Newest first."""
    newest = int(now // SECONDS_APART)
    turn = (Article(number, STORIES[number % len(STORIES)]) for number in range(newest, newest - len(STORIES), -1))
    return [each for each in turn if each.story.publisher is publisher and section in (None, each.story.section)]
