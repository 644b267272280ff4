{{#first}}{{#url}}<enclosure url="{{url}}" type="{{type}}" length="0"/>
{{/url}}{{/first}}