#include "jobs/thumbs/framing.h"

#include "app/core/thumbnail.h"

struct turn framing_turn(int orientation)
{
    return (struct turn){
        .transposed = orientation >= 5,
        .backwards_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8,
        .backwards_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7,
    };
}

/* length * numerator / denominator, rounded, from 1 to `most`. */
static int proportion(int length, int numerator, int denominator, int most)
{
    const int64_t exact = ((int64_t)length * numerator + denominator / 2) / denominator;
    return exact > most ? most : exact < 1 ? 1 : (int)exact;
}

static struct area upright_area(int width, int height)
{
    const struct thumbnail_shape *shape = &thumbnail_shapes[THUMBNAIL_LARGE];
    struct area area = { .width = proportion(height, shape->width, shape->height, width),
                         .height = proportion(width, shape->height, shape->width, height) };
    area.x = (width - area.width) / 2;
    area.y = (height - area.height) / (height > width ? 5 : 3);
    return area;
}

struct area framing_area(int width, int height, struct turn turn)
{
    struct area area = upright_area(turn.transposed ? height : width, turn.transposed ? width : height);
    if (turn.transposed)
        area = (struct area){ .x = area.y, .y = area.x, .width = area.height, .height = area.width };
    if (turn.backwards_x)
        area.x = width - area.width - area.x;
    if (turn.backwards_y)
        area.y = height - area.height - area.y;
    return area;
}

struct area framing_with_leeway(struct area area, struct turn turn)
{
    /* Only cameras store a picture on its side. A mirrored area may have a pixel less to its right than to its left. */
    const int room = turn.transposed || !area.x ? 0 : area.x - turn.backwards_x;
    const int leeway = room < area.width / 7 ? room : area.width / 7;
    return (struct area){ area.x - leeway, area.y, area.width + 2 * leeway, area.height };
}

bool framing_covers(struct area area, struct turn turn, int width)
{
    return (turn.transposed ? area.height : area.width) >= width;
}
