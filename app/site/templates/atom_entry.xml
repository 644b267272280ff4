<entry{{#language}} xml:lang="{{language}}"{{/language}}>
<id>{{id}}</id>
<title>{{title}}</title>
{{#url}}<link rel="alternate" href="{{url}}"/>
{{/url}}<published>{{published}}</published>
<updated>{{published}}</updated>
{{#summary}}<summary>{{summary}}</summary>
{{/summary}}<author><name>{{author}}</name></author>
<source><title>{{publisher}}</title>{{#publisher_url}}<link rel="alternate" href="{{publisher_url}}"/>{{/publisher_url}}</source>
{{#picture}}<media:thumbnail url="{{picture}}" width="600" height="400"/>
{{/picture}}{{details}}</entry>
