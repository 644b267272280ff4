#include "jobs/thumbs/colour.h"

#include <lcms2.h>

/* How libgd's pixel, 0xAARRGGBB, lies in memory. Little CMS leaves the alpha byte as it finds it. */
#define GD_PIXEL (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? TYPE_BGRA_8 : TYPE_ARGB_8)

enum { INKS = 4, OVERPRINTS = 1 << INKS };

static bool convert(gdImagePtr image, struct span profile, cmsUInt32Number layout)
{
    cmsHPROFILE from = profile.len ? cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.len) : NULL;
    if (!from)
        return false;
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = to ? cmsCreateTransform(from, layout, to, GD_PIXEL, INTENT_RELATIVE_COLORIMETRIC,
                                                      cmsFLAGS_BLACKPOINTCOMPENSATION)
                                 : NULL;
    cmsCloseProfile(from);
    if (to)
        cmsCloseProfile(to);
    if (!transform)
        return false;
    for (int y = 0; y < image->sy; y++) {
        cmsDoTransform(transform, image->tpixels[y], image->tpixels[y], (cmsUInt32Number)image->sx);
        for (int x = 0; x < image->sx; x++)
            image->tpixels[y][x] &= 0xFFFFFF;
    }
    cmsDeleteTransform(transform);
    return true;
}

void colour_from_profile(gdImagePtr image, struct span profile)
{
    convert(image, profile, GD_PIXEL);
}

/* Neugebauer's model: a halftone looks like the mean of its overprints, each weighed by the area that it covers.
 * Taking the inks for perfect filters instead would turn skin orange and skies neon. */
static int mix_inks(const uint8_t ink[INKS])
{
    /* SWOP's solid inks in sRGB. The index has a bit for each ink: cyan 1, magenta 2, yellow 4, black 8. */
    static const int overprints[OVERPRINTS] = {
        0xFFFFFF, 0x00AEEF, 0xEC008C, 0x2E3192, 0xFFF200, 0x00A651, 0xED1C24, 0x363639,
        0x231F20, 0x001424, 0x230000, 0x000001, 0x1C1900, 0x001200, 0x220000, 0x000000,
    };
    float areas[OVERPRINTS] = { 1 };
    for (int i = 0; i < INKS; i++) {
        for (int without = 0; without < 1 << i; without++) {
            areas[without | 1 << i] = areas[without] * (float)ink[i] / 255;
            areas[without] -= areas[without | 1 << i];
        }
    }
    float red = 0.5F;
    float green = 0.5F;
    float blue = 0.5F;
    for (int i = 0; i < OVERPRINTS; i++) {
        red += areas[i] * (float)gdTrueColorGetRed(overprints[i]);
        green += areas[i] * (float)gdTrueColorGetGreen(overprints[i]);
        blue += areas[i] * (float)gdTrueColorGetBlue(overprints[i]);
    }
    return gdTrueColor((int)red, (int)green, (int)blue);
}

void colour_from_inks(gdImagePtr image, struct span profile)
{
    if (convert(image, profile, TYPE_CMYK_8))
        return;
    for (int y = 0; y < image->sy; y++)
        for (int x = 0; x < image->sx; x++)
            image->tpixels[y][x] = mix_inks((const uint8_t *)&image->tpixels[y][x]);
}
