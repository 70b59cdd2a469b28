// Sends the calls that compilers emit on their own to our versions. libc's would clobber vector registers,
// and a program or a sanitizer may have replaced them. Every runtime file includes this through system.h.
#pragma once

asm("memcpy = xraykit_memmove\n"
    "memmove = xraykit_memmove\n"
    "memset = xraykit_memset\n"
    "memcmp = xraykit_memcmp\n"
    "bcmp = xraykit_memcmp\n"
    "memchr = xraykit_memchr\n"
    "strlen = xraykit_strlen\n");
