/// TIFF images, whose strips and tiles libtiff decodes and we unpack.
#include "fuzzer.hpp"

#include "video/still.hpp"

#include <tiffio.h>

namespace wrasse::fuzz {

static std::string tiny_tiff(int photometric, int samples, int bits, int planes, bool is_tiled) {
    TIFF* tiff = TIFFOpen("seed.tif", "w");
    for (const ttag_t side : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH}) TIFFSetField(tiff, side, 3);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planes);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS);
    if (is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, is_tiled ? 16 : 1);
    std::string block(is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff), 'x');
    for (std::uint32_t i = 0; i < (is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); ++i) {
        (is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, i, block.data(), std::ssize(block));
    }
    TIFFClose(tiff);
    return testing::read_file("seed.tif");
}

Fuzzer tiff_fuzzer() {
    av_log_set_level(AV_LOG_QUIET);
    return {[](std::string_view bytes) { video::read_tiff(as_file(bytes, "input.tif")); },
            {tiny_tiff(PHOTOMETRIC_MINISWHITE, 1, 12, PLANARCONFIG_CONTIG, false),
             tiny_tiff(PHOTOMETRIC_MINISBLACK, 1, 32, PLANARCONFIG_CONTIG, true),
             tiny_tiff(PHOTOMETRIC_RGB, 3, 16, PLANARCONFIG_SEPARATE, false),
             tiny_tiff(PHOTOMETRIC_RGB, 3, 8, PLANARCONFIG_CONTIG, true),
             tiny_tiff(PHOTOMETRIC_SEPARATED, 4, 8, PLANARCONFIG_CONTIG, false)}};
}

}  // namespace wrasse::fuzz
