<item>
<title>{{title}}</title>
{{#url}}<link>{{url}}</link>
{{/url}}<guid isPermaLink="false">{{id}}</guid>
<pubDate>{{published}}</pubDate>
{{#summary}}<description>{{summary_as_html}}</description>
{{/summary}}<dc:creator>{{author}}</dc:creator>
<dc:publisher>{{publisher}}</dc:publisher>
{{#language}}<dc:language>{{language}}</dc:language>
{{/language}}{{#picture}}<media:thumbnail url="{{picture}}" width="600" height="400"/>
{{/picture}}{{details}}</item>
