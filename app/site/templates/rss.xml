<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:media="http://search.yahoo.com/mrss/" version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
<title>{{title}}</title>
<link>{{home}}</link>
<description>The latest news from many publishers, newest first.</description>
<atom:link rel="self" type="application/rss+xml" href="{{self}}"/>
{{#next}}<atom:link rel="next" type="application/rss+xml" href="{{next}}"/>
{{/next}}{{#entries}}<pubDate>{{updated}}</pubDate>
{{/entries}}<generator>Tidings</generator>
{{entries}}</channel>
</rss>
