/* trust.h - which certificate authorities libcurl believes. */
#ifndef TIDINGS_FETCH_TRUST_H
#define TIDINGS_FETCH_TRUST_H

#include <curl/curl.h>
#include <stdbool.h>
#include <stdlib.h>

/* Those in `ca_file` or, if that is NULL, the system's, which SSL_CERT_FILE may name. False for want of memory. */
static inline bool trust_set(CURL *easy, const char *ca_file)
{
    const char *named = getenv("SSL_CERT_FILE");
    if (!ca_file && named && *named)
        ca_file = named;
    /* With a folder of certificates set, libcurl parses the whole bundle again for every connection. */
    const char *bundle = ca_file;
#if CURL_AT_LEAST_VERSION(7, 84, 0)
    if (!bundle)
        curl_easy_getinfo(easy, CURLINFO_CAINFO, &bundle);
#endif
    if (bundle)
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    return !ca_file || curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file) == CURLE_OK;
}

#endif
