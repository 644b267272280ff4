/* tidings-likes.fcgi: the Like service. */
#include "app/likes/service.h"

int main(int argc, char **argv)
{
    return server_main(&like_service, argc, argv);
}
