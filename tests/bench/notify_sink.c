/* A provider that only counts. It prints its port; "POST /send" gets a result for each message, any other POST a 201,
 * and a GET the number of messages so far. */
#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/core/file.h"
#include "app/core/ticket.h"

#define ID_START "{\"id\":\""

static atomic_long messages;

static bool read_more(int fd, struct buf *request)
{
    char *room = buf_reserve(request, 256 * KIB);
    const ssize_t got = room ? read(fd, room, 256 * KIB) : 0;
    request->len += got > 0 ? (size_t)got : 0;
    return got > 0;
}

static bool read_request(int fd, struct buf *request)
{
    buf_clear(request);
    const char *blank = NULL;
    while (!(blank = span_find(buf_span(request), "\r\n\r\n")))
        if (!read_more(fd, request))
            return false;
    const struct span head = { request->data, (size_t)(blank - request->data) + 4 };
    const char *length = span_find(head, "Content-Length:");
    const size_t size = head.len + (length ? strtoul(length + strlen("Content-Length:"), NULL, 10) : 0);
    while (request->len < size)
        if (!read_more(fd, request))
            return false;
    return true;
}

static void add_results(struct buf *body, const char *request)
{
    long count = 0;
    buf_add_text(body, "{\"results\":[");
    for (const char *at = request; (at = strstr(at, ID_START)); at++) {
        buf_add_text(body, count++ ? "," : NULL);
        buf_add(body, at, strlen(ID_START) + TICKET_LENGTH);
        buf_add_text(body, "\",\"status\":\"sent\"}");
    }
    buf_add_text(body, "]}");
    messages += count;
}

static void *serve(void *descriptor)
{
    const int fd = *(int *)descriptor;
    struct buf request = buf_on_heap(16 * MIB);
    struct buf body = buf_on_heap(MIB);
    struct buf reply = buf_on_heap(MIB);
    for (enum status st = ST_OK; st == ST_OK && read_request(fd, &request); st = file_write_all(fd, buf_span(&reply))) {
        buf_clear(&body);
        buf_clear(&reply);
        if (span_starts(buf_span(&request), "POST /send"))
            add_results(&body, buf_text(&request));
        else if (span_starts(buf_span(&request), "GET"))
            buf_add_int(&body, messages);
        else
            messages++;
        buf_printf(&reply, "HTTP/1.1 201 Created\r\nContent-Length: %zu\r\n\r\n", body.len);
        buf_add_span(&reply, buf_span(&body));
    }
    buf_free(&request);
    buf_free(&body);
    buf_free(&reply);
    close(fd);
    free(descriptor);
    return NULL;
}

int main(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 128) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return EXIT_FAILURE;
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (;;) {
        pthread_t thread;
        int *fd = malloc(sizeof *fd);
        if (!fd || (*fd = accept(listener, NULL, NULL)) < 0 || pthread_create(&thread, NULL, serve, fd) != 0) {
            free(fd);
            return EXIT_FAILURE;
        }
        pthread_detach(thread);
    }
}
