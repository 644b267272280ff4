"""Who the sample publishers are. What they write is in stories/NAME.txt."""
import dataclasses


@dataclasses.dataclass(frozen=True)
class Publisher:
    slug: str
    name: str  # each says "sample" in its own language, since the name is what a reader always sees
    region: str
    language: str
    timezone: str
    format: str | None  # a key of formats.WRITERS; None if it has no feed, and is read from its section pages
    desk: str
    colour: str
    encoding: str = "utf-8"


PUBLISHERS = {publisher.slug: publisher for publisher in [
    Publisher("wrenfield", "Wrenfield Courier (sample)", "GB", "en-GB", "Europe/London", "rss2", "News desk",
              "#14425c"),
    Publisher("lakeshore", "Lakeshore Signal (sample)", "US", "en-US", "America/Chicago", "atom", "National desk",
              "#8c1d2c"),
    Publisher("maplenotch", "Maple Notch Dispatch (sample)", "US-VT", "en-US", "America/New_York", "rss091",
              "Town desk", "#2f5d3a"),
    Publisher("southernreef", "Southern Reef Post (sample)", "AU", "en-AU", "Australia/Sydney", "sitemap", "News desk",
              "#0b6470"),
    Publisher("monsoon", "Monsoon Ledger (sample)", "IN", "en-IN", "Asia/Kolkata", "json", "City desk", "#9a4a0b"),
    Publisher("lhota", "Zpravodaj Lipové Lhoty (ukázka)", "CZ", "cs", "Europe/Prague", "rss2", "Redakce", "#27408b",
              "windows-1250"),
    Publisher("auental", "Auentaler Bote (Beispiel)", "DE", "de", "Europe/Berlin", "rss1", "Redaktion", "#3d3d3d"),
    Publisher("troisrives", "L’Écho des Trois Rives (exemple)", "FR", "fr", "Europe/Paris", "atom", "La rédaction",
              "#4b2e83"),
    Publisher("almendro", "Diario de Puerto Almendro (muestra)", "ES", "es", "Europe/Madrid", None, "Redacción",
              "#a3320b"),
    Publisher("svetlorechye", "Вестник Светлоречья (образец)", "RU", "ru", "Europe/Moscow", "rss2", "Редакция",
              "#1f5673"),
    Publisher("sepiddarreh", "پیک سپیددره (نمونه)", "IR", "fa", "Asia/Tehran", "rss2", "تحریریه", "#0f6b5c"),
    Publisher("shiokaze", "しおかぜ日報（サンプル）", "JP", "ja", "Asia/Tokyo", "rss1", "編集部", "#7a2048"),
]}
