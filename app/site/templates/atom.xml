<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns:media="http://search.yahoo.com/mrss/" xmlns="http://www.w3.org/2005/Atom">
<id>{{id}}</id>
<title>{{title}}</title>
<updated>{{updated}}</updated>
<link rel="alternate" type="text/html" href="{{home}}"/>
<link rel="self" type="application/atom+xml" href="{{self}}"/>
{{#next}}<link rel="next" type="application/atom+xml" href="{{next}}"/>
{{/next}}<generator>Tidings</generator>
{{entries}}</feed>
