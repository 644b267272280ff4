<category>{{name}}</category>
