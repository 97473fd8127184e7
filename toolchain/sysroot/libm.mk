# Builds musl's mathematics alone. It replaces newlib's, which has no 80-bit long double and no true fma.
# Run from musl's top folder, with CC and CFLAGS set.

# The x87 version of remquol gets a wrong quotient under QEMU 7.2.
tuned := $(filter-out %/remquol.c,$(wildcard src/math/x86_64/*.[cs] src/fenv/x86_64/*.s))
replaced := $(addsuffix .c,$(subst /x86_64,,$(basename $(tuned))))
portable := $(filter-out $(replaced),$(wildcard src/math/*.c src/complex/*.c src/fenv/*.c))
objects := $(addsuffix .o,$(tuned) $(portable))
includes := arch/x86_64 arch/generic src/include src/internal obj/include include

libm.a: $(objects)
	ar rcs $@ $^

$(objects): %.o: % obj/include/bits/alltypes.h
	$(CC) $(CFLAGS) -std=c99 -ffreestanding -fexcess-precision=standard -frounding-math -w \
	    -D_XOPEN_SOURCE=700 $(addprefix -I,$(includes)) -c $< -o $@

obj/include/bits/alltypes.h:
	mkdir -p $(@D)
	sed -f tools/mkalltypes.sed arch/x86_64/bits/alltypes.h.in include/alltypes.h.in >$@
