#include "profile/waits.h"

#include "profile/java_package.h"

static const char *const java_waits[] = {
    ".epollWait",
    ".EPoll.wait",
    ".KQueue.poll",
    ".DevPollArrayWrapper.poll0",
    ".socketAccept",
    ".accept0",
    ".socketRead0",
    ".Net.accept",
    ".Net.poll",
    ".Object.wait",
    ".SocketDispatcher.read0",
    ".waitForReferencePendingList",
    ".Thread.sleep",
    ".takeVirtualThreadListToUnblock",
};

static const char *const macos_waits[] = {
    "__psynch_cvwait",    "__select",      "__semwait_signal", "__ulock_wait", "__wait4",
    "__workq_kernreturn", "kevent",        "mach_msg_trap",    "read",         "semaphore_wait_trap",
    "mach_msg2_trap",     "__ulock_wait2",
};

static const char *const java_idling[] = {
    ".Unsafe.park",
    ".Object.wait0",
    ".Thread.sleep0",
    ".Thread.sleepNanos0",
    ".PollArrayWrapper.poll0",
    ".SubSelector.poll0",
    ".XToolkit.waitForEvents",
};

static const char *const native_idling[] = {
    "acpi_idle_do_entry",
    "acpi_processor_ffh_cstate_enter",
    "acpi_safe_halt",
    "arch_cpu_idle",
    "cpu_do_idle",
    "cpu_idle",
    "cpu_idle_mwait",
    "cpu_idle_poll",
    "cpu_startup_entry",
    "cpuidle_enter",
    "cpuidle_enter_state",
    "cpuidle_idle_call",
    "default_idle",
    "default_idle_call",
    "do_idle",
    "i86_mwait",
    "intel_idle",
    "intel_idle_ibrs",
    "intel_idle_irq",
    "io_idle",
    "mach_cpu_idle",
    "mwait_idle",
    "mwait_idle_with_hints",
    "native_safe_halt",
    "poll_idle",
    "pv_native_safe_halt",
    "xen_hypercall_sched_op",
    "(idle)",
    "futex_wait",
    "futex_wait_queue",
    "futex_wait_queue_me",
    "futex_wait_cancelable",
    "futex_abstimed_wait_cancelable",
    "__futex_abstimed_wait_common",
    "__futex_abstimed_wait_common64",
    "__futex_abstimed_wait_cancelable64",
    "pthread_cond_wait",
    "pthread_cond_timedwait",
    "__lwp_park",
    "epoll_wait",
    "epoll_pwait",
};

#define ANY(test, name, table) any(test, name, table, COUNT_OF(table))

static bool any(bool (*test)(struct span, const char *), struct span name, const char *const *table,
                size_t count) {
    for (size_t i = 0; i < count; i++)
        if (test(name, table[i]))
            return true;
    return false;
}

static struct span without_details(struct span name) {
    struct span before_line = name;
    if (span_take_last(&before_line, is_digit).length && span_skip_last(&before_line, ":"))
        name = before_line;
    if (span_ends(name, ")") && !span_starts(name, "("))
        name = span_head(name, span_find_byte(name, '('));
    span_skip_last(&name, "[native]");
    return name;
}

bool is_wait(struct span name, enum waits which) {
    name = without_details(name);
    struct span function = name;
    if (ANY(span_ends, name, java_waits) ||
        (span_skip(&function, "libsystem_kernel`") && ANY(span_is, function, macos_waits)))
        return true;
    size_t module_end = span_find_byte(name, '`');
    function = module_end == NOT_FOUND ? name : span_from(name, module_end + 1);
    function = span_head(function, span_find_byte(function, '@'));
    return which == WAITS_AND_IDLING &&
           (ANY(span_ends, name, java_idling) || ANY(span_is, function, native_idling));
}

// ---- Why a thread waits

// Queue and Deque end the names of the JDK's classes, and of those of Tomcat, Jetty and Netty.
static const char *const java_waits_for_work[] = {
    "Queue.take",
    "Queue.poll",
    "Deque.take",
    "Deque.takeFirst",
    "Deque.poll",
    "Deque.pollFirst",
    ".ThreadPoolExecutor.getTask",
    ".ForkJoinPool.awaitWork",
    ".DelayScheduler.loop",
    ".TimerThread.mainLoop",
    ".ReferenceQueue.remove",
    "$ReferenceHandler.run",
    ".EventQueue.getNextEvent",
    "$QueueFlusher.run",
    ".CoroutineScheduler$Worker.park",
};

static const char *const native_waits_for_work[] = {
    "pthread_cond_wait",
    "pthread_cond_timedwait",
    "pthread_cond_clockwait",
    "epoll_wait",
    "epoll_pwait",
    "sys_accept",
    "nanosleep",
    "worker_thread",
    "smpboot_thread_fn",
};

static const char *const contending[] = {
    "Lock.lock", "Synchronizer.reacquire", "Task.run", "mutex_lock", "process_one_work",
};

// Pools of connections, and results, are handed over through queues too.
static const char *const borrowing[] = {".borrow", ".getConnection", "CompletionService."};

static const char *const jdk_packages[] = {"java.", "javax.", "jdk.", "sun.",
                                           "java/", "javax/", "jdk/", "sun/"};

enum wait_reason reason_for_wait(struct span name, enum kind kind) {
    name = without_details(name);
    if (kind == KIND_JAVA && span_has(name, " "))
        span_cut(&name, ' '); // a return type
    if (ANY(span_has, name, borrowing))
        return REASON_RESOURCE;
    if (ANY(span_ends, name, java_waits_for_work) || ANY(span_has, name, native_waits_for_work))
        return REASON_NO_WORK;
    bool is_own_java = java_package(name, kind).length > 0 || kind == KIND_JAVA;
    is_own_java &= !ANY(span_starts, name, jdk_packages);
    return is_own_java || ANY(span_has, name, contending) ? REASON_BUSY : REASON_AS_CALLER;
}
