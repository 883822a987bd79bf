# Builds the static libraries of one port into $(PREFIX), from the sources that sources.sh has put in $(SOURCES).
#   make -f libraries.mk PORT=portable|windows|web SOURCES=... PREFIX=... CC=... CXX=... AR=... FLAGS=...
# Most are compiled straight from their files: their own checks of the system would take longer than the build.
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
INCLUDE := $(PREFIX)/include
OBJECTS := $(PREFIX)/objects
COMMON := -O2 -w -DNDEBUG -ffp-contract=off -ffunction-sections -fdata-sections -I$(INCLUDE) $(FLAGS)
in = $(wildcard $(addprefix $(SOURCES)/$1/,$2))

lua_FILES := $(filter-out %/lua.c %/luac.c %/linit.c %/liolib.c %/loslib.c %/loadlib.c,$(call in,lua5.4,src/*.c))
lua_FLAGS := -DLUA_COMPAT_5_3 -I$(HERE) -DLUA_USER_H='"lua_port.h"' $(if $(filter portable,$(PORT)),-DLUA_USE_POSIX)
cjson_FILES := $(call in,cjson,cJSON.c)
xxhash_FILES := $(call in,xxhash,xxhash.c)
utf8proc_FILES := $(call in,utf8proc,utf8proc.c)
utf8proc_FLAGS := -DUTF8PROC_STATIC
gif_FILES := $(call in,giflib,egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
stb_FILES := $(HERE)stb.c
bz2_FILES := $(call in,bzip2,blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c)

# Not every mirror serves zlib's own source package. Tcl's has an unchanged copy.
ZLIB := $(SOURCES)/tcl8.6/compat/zlib
z_FILES := $(addprefix $(ZLIB)/,adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)

sodium_FILES := $(shell find $(SOURCES)/libsodium/src/libsodium -name '*.c' ! -name version.c 2>/dev/null)
sodium_FLAGS := -DCONFIGURED -DSODIUM_STATIC -DNATIVE_LITTLE_ENDIAN -fno-strict-aliasing -fno-strict-overflow \
  -I$(SOURCES)/libsodium/src/libsodium/include/sodium -I$(SOURCES)/libsodium/src/libsodium/include -I$(INCLUDE)/sodium \
  $(if $(filter web,$(PORT)),,-DHAVE_TI_MODE)

ZIP_WINDOWS := %win32.c %win32_ansi.c %win32_named.c %win32_utf16.c %win32_utf8.c
ZIP_OTHERS := %stdio_named.c %mkstempm.c %unix.c
zip_FILES := $(filter-out %_xz.c %_uwp.c %_winzip_aes.c %_aes_decode.c %_aes_encode.c $(call in,libzip,lib/zip_crypto_*.c) \
  $(if $(filter windows,$(PORT)),$(ZIP_OTHERS),$(ZIP_WINDOWS)),$(call in,libzip,lib/*.c)) $(OBJECTS)/zip_err_str.c
zip_FLAGS := -DZIP_STATIC -I$(HERE)libzip -I$(SOURCES)/libzip/lib

ogg_FILES := $(call in,libogg,src/bitwise.c src/framing.c)
vorbis_FILES := $(call in,libvorbis,$(patsubst %,lib/%.c,mdct smallft block envelope window lsp lpc analysis synthesis psy info floor1 floor0 res0 \
  mapping0 registry codebook sharedbook lookup bitrate vorbisfile))
vorbis_FLAGS := -I$(SOURCES)/libvorbis/lib -DHAVE_ALLOCA_H$(if $(filter windows,$(PORT)),_NOT)

freetype_FILES := $(call in,freetype,$(patsubst %,src/base/ft%.c,system init debug base bbox bitmap glyph mm stroke) \
  $(foreach name,sfnt truetype cff psaux psnames smooth,src/$(name)/$(name).c))
freetype_FLAGS := -Os -DFT2_BUILD_LIBRARY -I$(HERE) -I$(SOURCES)/freetype/include -DFT_CONFIG_MODULES_H='"freetype_modules.h"' \
  -DFT_CONFIG_OPTIONS_H='"freetype_options.h"'

meshoptimizer_FILES := $(call in,meshoptimizer,src/vertexcodec.cpp src/vertexfilter.cpp src/indexcodec.cpp)
# On the web it has vector code of its own, which clashes with that for SSE.
meshoptimizer_FLAGS := -fno-exceptions $(if $(filter web,$(PORT)),-U__SSE2__)

LIBRARIES := lua cjson xxhash utf8proc gif stb bz2 z sodium zip ogg vorbis freetype meshoptimizer

ifeq ($(PORT),web)
LIBRARIES += SDL2
SDL2_FILES := $(call in,libsdl2,$(addprefix src/,$(addsuffix /*.c,. atomic audio audio/emscripten audio/dummy audio/disk cpuinfo events file filesystem/emscripten \
  haptic haptic/dummy hidapi joystick joystick/emscripten libm loadso/dummy locale locale/emscripten misc misc/emscripten power power/emscripten \
  render sensor sensor/dummy stdlib thread thread/generic timer timer/unix video video/emscripten video/yuv2rgb loadso/dlopen)))
# A page is downloaded on each visit, and little time is spent in these.
sodium_FLAGS += -Os
zip_FLAGS += -Os
bz2_FLAGS += -Os
cjson_FLAGS += -Os
stb_FLAGS += -Os
SDL2_FLAGS := -Os -I$(SOURCES)/libsdl2/include -DSDL_RENDER_DISABLED -DSDL_LEAN_AND_MEAN -DSDL_HAVE_YUV=0
endif

all: $(patsubst %,$(PREFIX)/lib/lib%.a,$(sort $(LIBRARIES) SDL2))

define library
$1_OBJECTS := $$(addprefix $(OBJECTS)/$1/,$$(addsuffix .o,$$(subst $(SOURCES)/,,$$($1_FILES))))
$(PREFIX)/lib/lib$1.a: $$($1_OBJECTS)
	mkdir -p $$(@D) && $(AR) rcs $$@ $$^
$(OBJECTS)/$1/%.c.o: $(SOURCES)/%.c | $(INCLUDE)/ready
	mkdir -p $$(@D) && $(CC) $(COMMON) $$($1_FLAGS) -c $$< -o $$@
$(OBJECTS)/$1/%.c.o: %.c | $(INCLUDE)/ready
	mkdir -p $$(@D) && $(CC) $(COMMON) $$($1_FLAGS) -c $$< -o $$@
$(OBJECTS)/$1/%.cpp.o: $(SOURCES)/%.cpp | $(INCLUDE)/ready
	mkdir -p $$(@D) && $(CXX) $(COMMON) $$($1_FLAGS) -c $$< -o $$@
endef
$(foreach name,$(LIBRARIES),$(eval $(call library,$(name))))

# Those that are only headers, or that a library's own build would write, are the system's.
$(INCLUDE)/ready:
	mkdir -p $(INCLUDE)/SDL2
	cp -r $(addprefix /usr/include/,cglm stb sodium sodium.h zipconf.h GLES3 KHR ogg vorbis meshoptimizer.h) $(INCLUDE)
	cp $(call in,lua5.4,src/lua.h src/luaconf.h src/lualib.h src/lauxlib.h) $(call in,cjson,cJSON.h) $(call in,xxhash,xxhash.h) \
	  $(call in,utf8proc,utf8proc.h) $(call in,giflib,gif_lib.h) $(call in,bzip2,bzlib.h) $(call in,libzip,lib/zip.h) $(ZLIB)/zlib.h $(ZLIB)/zconf.h $(INCLUDE)
	grep LUAL_BUFFERSIZE $(HERE)/lua_port.h >>$(INCLUDE)/luaconf.h
	echo '#define DEB_HOST_MULTIARCH "none"' >$(INCLUDE)/lua5.4-deb-multiarch.h
	cp $(call in,libsdl2,include/*.h) $(INCLUDE)/SDL2
	cp -r $(SOURCES)/freetype/include/* $(INCLUDE)
	touch $@

# libzip's build makes this table from the comments in its header.
$(OBJECTS)/zip_err_str.c: $(SOURCES)/libzip/lib/zip.h
	mkdir -p $(@D) && { echo '#include "zipint.h"'; echo 'const char *const _zip_err_str[] = {'; \
	  sed -nE 's|^#define ZIP_ER_.*/\* [NSZ] (.*) \*/|"\1",|p' $<; echo '}; const int _zip_nerr_str = sizeof _zip_err_str / sizeof *_zip_err_str;'; \
	  echo 'enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB }; const int _zip_err_type[] = {'; \
	  sed -nE 's|^#define ZIP_ER_.*/\* ([NSZ]) .*|\1,|p' $<; echo '};'; } >$@

# On the desktop SDL has to look for what it will load as it runs, such as X11, Wayland and PulseAudio.
ifneq ($(PORT),web)
SDL_OPTIONS := -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=$(CC) -DCMAKE_CXX_COMPILER=$(CXX) -DCMAKE_C_FLAGS='-O1 -w -DNDEBUG -DSDL_LEAN_AND_MEAN -ffunction-sections -fdata-sections' \
  $(if $(filter windows,$(PORT)),-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres) \
  $(patsubst %,-DSDL_%=OFF,SHARED TEST RENDER VULKAN KMSDRM JACK SNDIO NAS ESD ARTS LIBSAMPLERATE OSS RPI VIVANTE DIRECTFB)
$(PREFIX)/lib/libSDL2.a:
	cmake -S $(SOURCES)/libsdl2 -B $(OBJECTS)/SDL2 $(SDL_OPTIONS) >$(PREFIX)/SDL2.log 2>&1
	$(MAKE) -C $(OBJECTS)/SDL2 SDL2-static >>$(PREFIX)/SDL2.log 2>&1
	mkdir -p $(@D) && cp $(OBJECTS)/SDL2/libSDL2.a $@
endif
