# Varnish in front of Tidings: varnishd -a :80 -f /path/to/varnish.vcl -p http_gzip_support=off
# With that parameter it keeps both codings of a page, and does not expand one for every client that takes no gzip.
# Point the backend at your web server, and list Varnish's own address in web.proxies.
vcl 4.1;

import std;

backend tidings {
    .host = "127.0.0.1";
    .port = "8080";
    .probe = {
        .url = "/healthz"; # after the site's sub-path. With its stores down, Tidings still has pages to give
        .interval = 2s;
        .window = 3;
        .threshold = 2;
        .initial = 2;
    }
}

sub vcl_recv {
    # Only a proxy may say who the client is, and some web servers give both spellings one name.
    unset req.http.X_Forwarded_For;

    if (req.http.Accept-Encoding ~ "(?i)\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))") {
        set req.http.Accept-Encoding = "gzip";
    } else {
        unset req.http.Accept-Encoding;
    }
    # An old copy is served while a new one is fetched, but a very old one only in an outage.
    if (std.healthy(req.backend_hint)) {
        set req.grace = 10s;
    }
    if (req.method != "GET" && req.method != "HEAD") {
        return (pass);
    }
    if (req.url ~ "^[^?]*/(assets|pictures)/") {
        unset req.http.Cookie;
        return (hash);
    }
    # A list that names its region is the same for everyone. Anything else may depend on who asks, or count a click.
    if (req.url !~ "^[^?]*/(latest|stories|feed|feed\.rss|feed\.atom|feed\.json)?\?(.*&)?region=[^&]") {
        return (pass);
    }
    # But a page is not, for a reader who has a profile or wants another language than the site's.
    if (req.url ~ "^[^?]*/(latest)?\?") {
        if (req.http.Cookie ~ "(^|;)\s*(reader|language)=" || req.http.Accept-Language ~ "(?i)\b(cs|fa|ru)\b") {
            return (pass);
        }
        if (req.http.Accept-Language ~ "(?i)\ben\b") {
            set req.http.Accept-Language = "en";
        } else {
            unset req.http.Accept-Language;
        }
    }
    # Tidings decodes a parameter's name, and the rule below does not.
    if (req.url ~ "[?&][^=&]*%") {
        return (pass);
    }
    # Other parameters change nothing, so they must not make more copies.
    set req.url = regsuball(req.url, "(?<=[?&])(?!(region|category|limit|cursor|page|sort)=)[^&]*&?", "");
    set req.url = regsub(req.url, "&$", "");
    set req.url = std.querysort(req.url);
    unset req.http.Cookie;
    return (hash);
}

sub vcl_backend_response {
    # While Tidings is down or refusing, the copy that we have is better than its error.
    if (bereq.is_bgfetch && (beresp.status >= 500 || beresp.status == 429)) {
        return (abandon);
    }
    set beresp.grace = 10m;
    # The built-in rules, which run next, keep out whatever is private or no-store, or sets a cookie.
}
