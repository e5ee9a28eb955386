/* stb SEED WIDTH HEIGHT: paints a picture, and takes it through JPEG, scaling and PNG.  */
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

struct file {
    FILE *stream;
    char *bytes;
    size_t size;
};

static void append(void *file, void *data, int size)
{
    fwrite(data, 1, size, ((struct file *)file)->stream);
}

static unsigned char *read_back(struct file *file, int *width, int *height, int channels)
{
    fclose(file->stream);
    fwrite(file->bytes, 1, file->size, stdout);
    int found;
    unsigned char *pixels = stbi_load_from_memory((stbi_uc *)file->bytes, (int)file->size, width,
                                                  height, &found, channels);
    if (!pixels)
        abort();
    return pixels;
}

/* Shaded tiles, with some grain.  */
static unsigned char *paint(unsigned state, int width, int height)
{
    unsigned char *pixels = malloc((size_t)3 * width * height), *next = pixels;
    unsigned side = 20 + state % 7 * 9;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            unsigned tile = (x / side * 31 + y / side) * 2654435761U;
            state = state * 1664525 + 1013904223;
            for (int c = 0; c < 3; c++)
                *next++ = (tile >> (8 * c + 4) & 127) + (x * c + y) / 32 + (state >> 29);
        }
    return pixels;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    int width = atoi(argv[2]), height = atoi(argv[3]);
    struct file jpeg, png;
    jpeg.stream = open_memstream(&jpeg.bytes, &jpeg.size);
    stbi_write_jpg_to_func(append, &jpeg, width, height, 3, paint(atoi(argv[1]), width, height),
                           85);
    unsigned char *large = read_back(&jpeg, &width, &height, 4);
    int small_width = width * 2 / 5, small_height = height * 2 / 5;
    unsigned char *small = malloc((size_t)4 * small_width * small_height);
    stbir_resize_uint8(large, width, height, 0, small, small_width, small_height, 0, 4);
    png.stream = open_memstream(&png.bytes, &png.size);
    stbi_write_png_to_func(append, &png, small_width, small_height, 4, small, 0);
    unsigned char *grey = read_back(&png, &width, &height, 1);
    return fwrite(grey, width, height, stdout) == 0;
}
