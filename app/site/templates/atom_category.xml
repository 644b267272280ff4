<category term="{{name}}"/>
