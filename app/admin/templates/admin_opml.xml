<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>{{title}}</title></head>
<body>
