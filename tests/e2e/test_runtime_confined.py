"""A test that limits itself, replaces parts of libc or runs under Valgrind passes, and is still counted."""

import os
import re

import pytest

from support import tools, tracing
from support.cmake import Project

WORK = {"leaf": 1_000_000, "deep": 3001}


@pytest.fixture(scope="module", params=["", "-static"], ids=["dynamic", "static"])
def confined(compiler, request, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("confined") / "confined", *request.param.split(),
                       tracing.PROGRAMS / "confined.c", "-lseccomp")


def work_in(recordings):
    found = tracing.counts(recordings)
    return {name: found.get(name, 0) for name in WORK}


@pytest.mark.parametrize("steps", ["address-space", "address-space thread", "address-space fork", "locked-memory",
                                   "descriptors", "descriptors thread", "kill", "trap", "errno", "strict",
                                   "libseccomp", "libseccomp thread"])
def test_it_passes_with_exact_counts(confined, steps, tmp_path):
    # Root may lock any amount.
    unprivileged = ["setpriv", "--bounding-set=-ipc_lock"] if os.getuid() == 0 else []
    assert work_in(tracing.record(tmp_path, *unprivileged, confined, *steps.split())) == WORK


@pytest.mark.parametrize("steps", ["libseccomp fork", "libseccomp exec", "descriptors fork"])
def test_a_child_that_cannot_record_passes_and_is_missed(confined, steps, tmp_path):
    recordings = tracing.record(tmp_path, confined, *steps.split())
    assert work_in(recordings) == WORK or any(note["lower_bound"] for note in tracing.notes(recordings).values())


@pytest.mark.parametrize("how", ["wrap", "define"])
@pytest.mark.parametrize("variables", [{}, {"XRAYKIT_DIR": "out"}, {"XRAY_OPTIONS": "xray_mode=xray-fdr"},
                                       {"XRAYKIT_TIME_TRACE_FILE": "trace.json"}], ids=lambda given: "".join(given))
def test_no_mock_is_called(compiler, how, variables, tmp_path):
    names = ("dlsym dlopen dladdr dl_iterate_phdr getauxval pthread_self pthread_key_create pthread_setspecific "
             "pthread_getspecific pthread_atfork __register_atfork getenv secure_getenv __errno_location mmap open "
             "close getpid clock_gettime memcpy memset strlen malloc sysconf syscall prctl atexit").split()
    prefix = "__wrap_" if how == "wrap" else ""
    mocks = "".join(f"void {prefix}{name}(void) {{ __builtin_trap(); }}\n" for name in names)
    (tmp_path / "mocks.c").write_text(mocks + "void work(void) {}\nint main(void) { work(); return 7; }\n")
    wraps = [f"-Wl,--wrap={name}" for name in names if prefix]
    program = tools.build(compiler, tmp_path / "mocks", "-w", "-fno-builtin", tmp_path / "mocks.c", *wraps)
    assert tools.run(program, env=variables, cwd=tmp_path, status=7).stderr == ""
    assert "XRAYKIT_DIR" not in variables or tracing.counts(tmp_path / "out") == {"main": 1, "work": 1}


RELOADER = """
#define _GNU_SOURCE
#include <dlfcn.h>
int main(int argc, char** argv) {
  for (int round = 0; round < 3; round++) {
    void* plugin = argc > 1 ? dlmopen(LM_ID_NEWLM, "./plugin.so", RTLD_NOW) : dlopen("./plugin.so", RTLD_NOW);
    if (!plugin || ((int (*)(void))dlsym(plugin, "bump"))() != 1 || dlclose(plugin) != 0) return 1;
  }
  return dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD) != 0;
}
"""


@pytest.mark.parametrize("how", [[], ["dlmopen"]], ids=["dlopen", "dlmopen"])
@pytest.mark.parametrize("switch", [[], [tools.XRAYKIT, "cc"]], ids=["plain-host", "traced-host"])
def test_dlclose_unloads_a_plugin(compiler, switch, how, tmp_path):
    (tmp_path / "plugin.c").write_text("int bump(void) { static int calls; return ++calls; }\n")
    tools.build(compiler, tmp_path / "plugin.so", "-shared", "-fPIC", tmp_path / "plugin.c")
    tools.run(*switch, compiler, "-xc", "-", "-o", tmp_path / "host", input=RELOADER)
    assert tracing.counts(tracing.record(tmp_path / "out", tmp_path / "host", *how, cwd=tmp_path))["bump"] == 3


KEEPS_REGISTERS = """
volatile long calls;
__attribute__((no_caller_saved_registers, noinline, target("general-regs-only"))) void keeps(void) { calls++; }
int main(void) {
  for (int i = 0; i < 1000000; i++) {
    long r10, r11;
    __asm__ volatile("mov $10, %%r10; mov $11, %%r11; sub $128, %%rsp; call keeps; add $128, %%rsp;"
                     "mov %%r10, %0; mov %%r11, %1" : "=a"(r10), "=d"(r11) : : "r10", "r11", "memory", "cc");
    if (r10 != 10 || r11 != 11) return 1;
  }
}
"""


@pytest.mark.parametrize("variables", [{"XRAYKIT_DIR": "out"}, {"XRAY_OPTIONS": "xray_mode=xray-basic"}],
                         ids=["recorder", "basic"])
def test_a_function_that_keeps_every_register_still_does(compiler, variables, tmp_path):
    tools.xraykit("cc", compiler, "-O2", "-xc", "-", "-o", tmp_path / "keeps", input=KEEPS_REGISTERS)
    tools.run(tmp_path / "keeps", env=variables, cwd=tmp_path)
    assert "XRAYKIT_DIR" not in variables or tracing.counts(tmp_path / "out")["keeps"] == 1_000_000


# Valgrind 3.19 cannot read clang's DWARF 5, with or without us.
FOR_VALGRIND = "-gdwarf-4"


@pytest.mark.parametrize("name", ["longjmp.c", "exception.cpp", "fork.c", "shared_dlopen.c", "thread_teardown.c"])
def test_valgrind_has_nothing_to_report(compiler, name, tmp_path):
    case = tracing.HardCase(tracing.HARD_CASES / name)
    result = tools.run("valgrind", "-q", "--error-exitcode=99", *case.build(compiler, tmp_path, FOR_VALGRIND),
                       env={"XRAYKIT_DIR": tmp_path / "out"}, status=case.status)
    assert result.stderr == ""
    case.check(tmp_path / "out")


def test_ctest_memcheck_finds_no_defect(compiler, tmp_path):
    project = Project(tmp_path).write(f"""
        include(CTest)
        add_compile_options({FOR_VALGRIND})
        add_executable(work work.c)
        add_test(NAME work COMMAND work 100000)""")
    project.configure(compiler=compiler)
    project.build()
    output = project.ctest("-T", "memcheck").output
    assert "100% tests passed" in output and not re.search(r"Defects: [1-9]|Leak - ", output)


def test_a_full_temporary_folder_does_not_fail_the_command(scenarios, tmp_path):
    (tmp_path / "full").mkdir()
    script = ('mount -t tmpfs -o size=600k tmpfs full && { cat /dev/zero >full/filler 2>/dev/null; '
              'TMPDIR=$PWD/full "$@"; }')
    result = tools.run("unshare", "-rm", "sh", "-c", script, "sh", tools.XRAYKIT, "run", "-o", "report", "--",
                       scenarios, "leaf", "1", cwd=tmp_path)
    assert "at least 0 calls" in result.stderr and "disk" in result.stderr


def test_the_analyzers_death_does_not_fail_ctest(tmp_path):
    project = Project(tmp_path).write("add_executable(work work.c)\nadd_test(NAME work COMMAND work 3)\n")
    project.configure()
    project.build()
    # The page is larger than this, so writing it raises SIGXFSZ.
    result = tools.run("sh", "-c", "ulimit -f 120; exec ctest", cwd=project.binary)
    assert "100% tests passed" in result.stdout and "xraykit:" in result.stdout + result.stderr


PASSING_PROGRAMS = {
    "patches its own code": """
        int real(int x) { return x + 1; }
        int fake(int x) { return -1; }
        int main(void) {
          unsigned char *code = (void*)real, saved[5];
          int distance = (char*)fake - (char*)real - 5;
          mprotect((void*)((long)code & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
          memcpy(saved, code, 5);
          code[0] = 0xe9;
          memcpy(code + 1, &distance, 4);
          for (int i = 0; i < 100000; i++) if (real(i) != -1) return 1;
          memcpy(code, saved, 5);
          return real(1) != 2;
        }""",
    "passes a bad filter": "int main(void) { return prctl(PR_SET_SECCOMP, 2, 4096) != -1; }",
    "has little room, and a sandbox": """
        int main(void) {
          struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, 0x7fff0000);
          setrlimit(RLIMIT_AS, &(struct rlimit){32 << 20, 32 << 20});
          prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
          return prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){1, &allow}) || !calloc(16 << 20, 1);
        }""",
}


@pytest.mark.parametrize("name", PASSING_PROGRAMS)
def test_a_program_that(compiler, name, tmp_path):
    headers = "linux/filter.h stdlib.h string.h sys/mman.h sys/prctl.h sys/resource.h".split()
    tools.xraykit("cc", compiler, *(f"-include{header}" for header in headers), "-xc", "-", "-o", tmp_path / "t",
                  input=PASSING_PROGRAMS[name])
    assert tracing.counts(tracing.record(tmp_path / "out", tmp_path / "t"))["main"] == 1


def test_a_mocked_lock_may_be_given_any_pointer(compiler, tmp_path):
    tools.run(compiler, "-shared", "-w", "-xc", "-", "-o", tmp_path / "mock.so",
              input="int pthread_mutex_lock(void* lock) { return 7; }")
    tools.xraykit("cc", compiler, "-w", "-Wl,--no-as-needed", tmp_path / "mock.so", "-xc", "-",
                  "-o", tmp_path / "t",
                  input="int pthread_mutex_lock(void*); int main(void) { return pthread_mutex_lock((void*)8); }")
    tracing.record(tmp_path / "out", tmp_path / "t", status=7)


def test_helgrind_finds_no_race_in_the_hooks(compiler, tmp_path):
    tools.xraykit("cc", compiler, FOR_VALGRIND, "-xc", "-", "-o", tmp_path / "t", input="""
        #include <pthread.h>
        int leaf(int x) { return x + 1; }
        void* work(void* unused) { for (int i = 0; i < 2000; i++) leaf(i); return 0; }
        int main(void) {
          pthread_t threads[3];
          for (int i = 0; i < 3; i++) pthread_create(threads + i, 0, work, 0);
          for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
        }""")
    tools.xraykit("run", "--", "valgrind", "--tool=helgrind", "--error-exitcode=99", "./t", cwd=tmp_path)
    assert tracing.counts(tmp_path / "xray-report")["leaf"] == 6000
