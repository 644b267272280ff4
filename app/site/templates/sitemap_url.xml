<url><loc>{{url}}</loc>{{#changed_at}}<lastmod>{{changed_at}}</lastmod>{{/changed_at}}</url>
