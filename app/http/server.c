#include "app/http/server.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "app/core/url.h"
#include "app/core/version.h"
#include "app/http/handover.h"
#include "app/http/serve.h"
#include "app/http/workers.h"

#define SETTINGS_MEMORY (4 * MIB)
#define REQUEST_MEMORY (32 * MIB)

enum { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_CALL };

struct call {
    enum { RUN_CGI, RUN_INHERITED, RUN_WORKERS, RUN_CHECK, SHOW_HELP, SHOW_VERSION, SHOW_ROUTES } action;
    const char *config;
    const char *socket_path;
    int64_t workers; /* 0 to follow the load */
    char *const *argv;
};

static void print_help(const char *name)
{
    printf("Usage: %s [--config FILE] [--listen SOCKET [--workers N]] [--check]\n\n"
           "Answers a web server's requests. Started by one, it speaks CGI or FastCGI and needs no options.\n\n"
           "  --config FILE    the settings; otherwise $TIDINGS_CONF or /etc/tidings/tidings.conf\n"
           "  --listen SOCKET  stay in the foreground and serve FastCGI on this unix socket; SIGHUP reloads\n"
           "  --workers N      exactly this many processes, 1 to %d; otherwise web.min_workers to web.max_workers\n"
           "  --check          only see whether the program could start with its settings\n"
           "  --routes         list every route, and who may use it\n"
           "  --help, --version\n",
           name, WORKERS_MAX);
}

static enum status read_call(int argc, char **argv, struct call *call)
{
    static const struct option options[] = {
        { "config", required_argument, NULL, 'c' },  { "listen", required_argument, NULL, 'l' },
        { "workers", required_argument, NULL, 'w' }, { "check", no_argument, NULL, 'k' },
        { "help", no_argument, NULL, 'h' },          { "version", no_argument, NULL, 'v' },
        { "routes", no_argument, NULL, 'r' },        { 0 },
    };
    for (int option = 0; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'c':
            call->config = optarg;
            break;
        case 'l':
            call->socket_path = optarg;
            break;
        case 'w':
            if (!span_to_int(span_of(optarg), 1, WORKERS_MAX, &call->workers))
                return status_fail(ST_INVALID, "--workers must be 1 to %d", WORKERS_MAX);
            break;
        case 'k':
            call->action = RUN_CHECK;
            break;
        case 'h':
        case 'v':
        case 'r':
            call->action = option == 'h' ? SHOW_HELP : option == 'v' ? SHOW_VERSION : SHOW_ROUTES;
            return ST_OK;
        case ':':
            return status_fail(ST_INVALID, "%s needs a value", argv[optind - 1]);
        default:
            return optopt ? status_fail(ST_INVALID, "unknown option -%c", optopt)
                          : status_fail(ST_INVALID, "unknown option %s", argv[optind - 1]);
        }
    }
    if (optind < argc)
        return status_fail(ST_INVALID, "unexpected argument %s", argv[optind]);
    if (!call->socket_path && call->workers)
        return status_fail(ST_INVALID, "--workers needs --listen");
    if (call->action == RUN_CHECK)
        return ST_OK;
    if (!call->socket_path && !gateway_has_listener())
        return status_fail(ST_INVALID, "no web server started this program, so it needs --listen");
    call->action = call->socket_path ? RUN_WORKERS : RUN_INHERITED;
    return ST_OK;
}

static enum status prepare(struct server *server, struct arena *arena, const char *config)
{
    const struct settings *settings = &server->settings;
    enum status st = settings_load(arena, config, &server->settings);
    if (st == ST_OK && server->service->configure)
        st = server->service->configure(arena, &server->settings);
    if (st == ST_OK)
        st = log_open(server->service->name, (enum log_level)settings->log.level, settings->log.file);
    if (st != ST_OK)
        return st;
    server->base_path = span_dup(arena, url_split(span_of(settings->site.url)).path);
    st = stores_create(arena, settings, server->service->name, &server->stores);
    if (st == ST_OK && server->service->adapt_stores)
        server->service->adapt_stores(&server->stores);
    return st == ST_OK ? geo_open(arena, settings->web.country_database, &server->geo) : st;
}

static void serve_as_worker(void *server, struct gateway *gateway)
{
    workers_set_busy(true);
    serve_request(server, gateway);
    workers_set_busy(false);
}

static enum status work(void *server, int listener)
{
    return gateway_run_fastcgi(listener, serve_as_worker, server);
}

static enum status run_pool(struct server *server, const struct call *call, enum status readiness)
{
    const struct web_settings *web = &server->settings.web;
    const struct pool_plan plan = {
        .socket_path = call->socket_path,
        .argv = call->argv,
        .fewest = (int)(call->workers ? call->workers : MIN(web->min_workers, web->max_workers)),
        .most = (int)(call->workers ? call->workers : web->max_workers),
        .idle_ms = web->worker_idle_ms,
        .work = work,
        .context = server,
    };
    return workers_run(&plan, readiness);
}

/* A signal closes only a copy of the socket, so requests wait in its queue during a reload. */
static enum status run_inherited(struct server *server, const struct call *call)
{
    for (;;) {
        const int listener = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
        if (listener < 0)
            return status_fail(ST_FAILED, "cannot copy the socket: %s", strerror(errno));
        const enum status st = gateway_run_fastcgi(listener, serve_request, server);
        const bool reload = gateway_reload_wanted();
        close(listener);
        if (st != ST_OK || !reload)
            return st;
        log_error("reload refused", log_cause(handover_restart(call->argv)));
    }
}

static void refuse_request(void *unused, struct gateway *gateway)
{
    (void)unused;
    problem_send_last_resort(gateway);
}

static enum status run(const struct service *service, const struct call *call)
{
    struct arena arena = arena_make(SETTINGS_MEMORY);
    struct server server = { .service = service, .request_arena = arena_make(REQUEST_MEMORY) };
    enum status st = prepare(&server, &arena, call->config);
    if (call->action == RUN_CGI)
        gateway_run_cgi(st == ST_OK ? serve_request : refuse_request, &server);
    else if (st == ST_OK && call->action == RUN_INHERITED)
        st = run_inherited(&server, call);
    else if (call->action == RUN_WORKERS)
        st = run_pool(&server, call, st);
    page_store_free(&server.pages);
    geo_close(server.geo);
    stores_close(&server.stores);
    arena_free(&server.request_arena);
    arena_free(&arena);
    return st;
}

/* FastCGI lets a server start us with these closed. The next socket would take their place, and get the log. */
static void open_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            return;
}

int server_main(const struct service *service, int argc, char **argv)
{
    open_standard_descriptors();
    struct call call = { .action = RUN_CGI, .argv = argv };
    enum status st = gateway_is_cgi() ? ST_OK : read_call(argc, argv, &call);
    if (st != ST_OK) {
        fprintf(stderr, "%s: %s\nSee: %s --help\n", service->name, status_cause(st), service->name);
        return EXIT_WRONG_CALL;
    }
    if (call.action == SHOW_HELP)
        print_help(service->name);
    else if (call.action == SHOW_VERSION)
        printf("%s " TIDINGS_VERSION "\n", service->name);
    else if (call.action == SHOW_ROUTES)
        route_print(service->routes);
    else
        st = run(service, &call);
    if (st != ST_OK)
        fprintf(stderr, "%s: %s\n", service->name, status_cause(st));
    return st == ST_OK ? EXIT_DONE : EXIT_FAILED;
}
