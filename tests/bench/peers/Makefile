# Builds the peers of `./dev bench` into OUT. JOLT_PREFIX holds conda-forge's jolt-physics 5.5, and RECAST
# Debian's source of Recast and Detour, which is built here as its package has assertions compiled in.
CXXFLAGS ?= -O2 -Wall

# These must match the library; they are those in its lib/cmake/Jolt/JoltConfig.cmake.
JOLT_DEFINES = SHARED_LIBRARY CROSS_PLATFORM_DETERMINISTIC OBJECT_STREAM \
	USE_AVX2 USE_AVX USE_SSE4_1 USE_SSE4_2 USE_LZCNT USE_TZCNT USE_F16C
JOLT_FLAGS = $(JOLT_DEFINES:%=-DJPH_%) -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse -pthread

all: $(OUT)/jolt_character $(OUT)/jolt_rigid $(OUT)/jolt_ragdolls $(OUT)/bullet_rigid $(OUT)/detour_paths $(OUT)/recast_bake

$(OUT)/bullet_rigid: bullet_rigid.cpp harness.h rigid_scene.h
	@mkdir -p $(OUT)
	$(CXX) -std=c++17 -DNDEBUG $(CXXFLAGS) $< -o $@ $$(pkg-config --cflags --libs bullet)

$(OUT)/jolt_%: jolt_%.cpp harness.h rigid_scene.h
	@mkdir -p $(OUT)
	$(CXX) -std=c++17 -DNDEBUG $(CXXFLAGS) $(JOLT_FLAGS) -fno-rtti -isystem $(JOLT_PREFIX)/include $< -o $@ \
		-L$(JOLT_PREFIX)/lib -Wl,-rpath,$(JOLT_PREFIX)/lib -lJolt

RECAST_PARTS = $(addprefix $(RECAST)/,Recast Detour DetourCrowd)
RECAST_FLAGS = -DNDEBUG $(RECAST_PARTS:%=-isystem %/Include)

$(OUT)/recast.o:
	@mkdir -p $(OUT)
	$(CXX) -O2 -w $(RECAST_FLAGS) -r $(wildcard $(RECAST_PARTS:%=%/Source/*.cpp)) -o $@

$(OUT)/detour_paths $(OUT)/recast_bake: $(OUT)/%: %.cpp common.h detour.h $(OUT)/recast.o
	$(CXX) -std=c++17 $(CXXFLAGS) $(RECAST_FLAGS) $< $(OUT)/recast.o -o $@
