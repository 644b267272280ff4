{{#url}}<link rel="enclosure" type="{{type}}" href="{{url}}"/>
{{/url}}