#include "jobs/notify/upload.h"

#include "jobs/fetch/trust.h"

static size_t on_read(char *into, size_t size, size_t count, void *context)
{
    struct upload *upload = context;
    const struct span rest = span_skip(upload->body, upload->offset);
    const size_t len = rest.len < size * count ? rest.len : size * count;
    memcpy(into, rest.data, len);
    upload->offset += len;
    upload->has_left = upload->has_left || upload->offset == upload->body.len;
    return len;
}

static int on_seek(void *context, curl_off_t offset, int origin)
{
    struct upload *upload = context;
    if (origin != SEEK_SET || offset != 0 || (upload->only_once && upload->has_left))
        return CURL_SEEKFUNC_FAIL;
    upload->offset = 0;
    return CURL_SEEKFUNC_OK;
}

bool upload_attach(CURL *easy, struct upload *upload, const struct settings *settings)
{
    curl_easy_setopt(easy, CURLOPT_READFUNCTION, on_read);
    curl_easy_setopt(easy, CURLOPT_READDATA, upload);
    curl_easy_setopt(easy, CURLOPT_SEEKFUNCTION, on_seek);
    curl_easy_setopt(easy, CURLOPT_SEEKDATA, upload);
    curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)(16 * KIB));
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)settings->notify.timeout_ms);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
    return curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK && trust_set(easy, settings->fetch.ca_file);
}
