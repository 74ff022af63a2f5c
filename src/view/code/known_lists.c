#include "view/code/known.h"

const struct name_list name_lists[] = {
    // Addresses without a symbol.
    {LIST_SYMBOLS, {LAYER_UNNAMED, CALLS_AS_CALLER}, "[unknown*,[perf-*,??\?,"},
    // The ways into Linux, for input that does not mark kernel frames.
    {LIST_SYMBOLS,
     {LAYER_KERNEL, CALLS_OWN_LAYER},
     "entry_SYSCALL*,entry_SYSENTER*,do_syscall_64,system_call_fastpath,ret_from_fork*,ret_from_intr,"
     "asm_exc_*,asm_sysvec_*,asm_common_interrupt,page_fault,async_page_fault,apic_timer_interrupt,"
     "common_interrupt,secondary_startup_64*,common_startup_64,cpu_startup_entry,el0t_64_*,el0_sync*,"
     "el0_svc*,el0_irq*,el1h_64_*,el1_irq*,error_entry,irq_entries_start,do_IRQ,tracesys,SyS_*,"
     "__x64_sys_*,__arm64_sys_*,sys_read,sys_write,sys_futex,sys_epoll_*,hypercall_page,[kernel*,"
     "[[kernel*,"},
    // The ways into HotSpot.
    {LIST_SYMBOLS,
     {LAYER_RUNTIME, CALLS_OWN_LAYER},
     "Thread::call_run,thread_native_entry,java_start,JavaMain,ThreadJavaMain,JLI_*,JVM_*,jni_*,"
     "JNI_CreateJavaVM,Java_java_*,Java_sun_*,Java_jdk_*,Unsafe_*,JavaThread::*,VMThread::*,"
     "GCTaskThread::*,WorkerThread::run,GangWorker::*,ConcurrentGCThread::*,CompileBroker::*,"
     "C2Compiler::*,SharedRuntime::*,InterpreterRuntime::*,OptoRuntime::*,Runtime1::*,JavaCalls::*,"
     "SafepointSynchronize::*,ObjectSynchronizer::*,MemAllocator::*,G1BarrierSet*,G1CollectedHeap::*,"},
    // Its stubs, and what async-profiler puts in place of a stack.
    {LIST_SYMBOLS,
     {LAYER_RUNTIME, CALLS_ANYTHING},
     "Interpreter,call_stub,StubRoutines*,itable stub,vtable stub,itable chunks,vtable chunks,I2C/C2I*,"
     "jbyte_*,jshort_*,jint_*,jlong_*,oop_arraycopy*,oop_disjoint_*,checkcast_arraycopy*,"
     "slow_subtype_check,C1 Runtime*,C2 Runtime*,Shared Runtime*,ExceptionBlob,DeoptimizationBlob,"
     "UncommonTrapBlob,SafepointBlob,g1_pre_barrier*,g1_post_barrier*,method_entry_barrier,"
     "cont_returnBarrier,_rethrow_Java,_complete_monitor_locking_Java,_new_array_nozero_Java,"
     "break_stack_range,_new_instance_Java,_new_array_Java,unknown_Java,not_walkable*,[not_walkable*,"
     "GC_active,[GC_active],[deopt],[no_Java_frame],"},
    // V8 and Node.
    {LIST_SYMBOLS,
     {LAYER_RUNTIME, CALLS_OWN_LAYER},
     "v8::*,node::*,cppgc::*,heap::base::*,Builtins_*,Builtin:*,BytecodeHandler:*,Stub:*,RegExp:*,"
     "(garbage collector),(program),(idle),"},
    // Node's way to a script, for input that has no files.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_ANYTHING},
     "Module._*,Module.load,executeUserEntryPoint,wrapModuleLoad,processTimers,listOnTimeout,"
     "processImmediate,processTicksAndRejections,"},
    // Scripts, unless their file has told otherwise.
    {LIST_SYMBOLS, {LAYER_YOURS, CALLS_ANYTHING}, "JS:*,LazyCompile:*,InterpretedFunction:*,"},
    // CPython.
    {LIST_SYMBOLS,
     {LAYER_RUNTIME, CALLS_OWN_LAYER},
     "Py_*,_Py*,PyEval_*,PyObject_*,PyRun_*,PyImport_*,PyVectorcall_*,PyDict_*,PyList_*,PyLong_*,"
     "PyUnicode_*,PyNumber_*,pymain_*,pythread_wrapper,"},
    // The C library's functions that never call back.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_OWN_LAYER},
     "malloc,calloc,realloc,free,cfree,posix_memalign,aligned_alloc,__libc_malloc,__libc_calloc,"
     "__libc_realloc,__libc_free,__GI___libc_malloc,__GI___libc_free,_int_malloc,_int_free*,_int_realloc,"
     "_malloc_zone_*,szone_*,nanov2_*,dyld3::*,dyld4::Loader::*,printf,fprintf,sprintf,snprintf,vfprintf,"
     "vsnprintf,__vfprintf_internal,_IO_*,_dl_lookup*,_dl_relocate*,_dl_map*,_dl_runtime*,_Unwind_*,"},
    // The rest of it.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_AS_CALLER},
     "_start,start_thread,thread_start,clone,clone3,_dl_*,dl_main,pthread_*,_pthread_*,sem_wait,sem_post,"
     "futex_wait*,syscall,sysmalloc,malloc_consolidate,unlink_chunk*,tcache_*,memcpy,memmove,memset,"
     "memcmp,memchr,memrchr,memmem,bcmp,strlen,strnlen,strcmp,strncmp,strcasecmp,strcpy,strncpy,strcat,"
     "strchr,strrchr,strstr,strdup,strtol,strtoul,strtod,qsort,qsort_r,msort_with_tmp*,bsearch,fopen,"
     "fclose,fread,fwrite,fflush,fgets,fputs,puts,read,write,pread,pread64,pwrite,pwrite64,readv,writev,"
     "open64,openat,fsync,fdatasync,lseek,fstat,statx,mmap,mmap64,munmap,mprotect,madvise,brk,sbrk,ioctl,"
     "fcntl,recv,recvfrom,recvmsg,sendto,sendmsg,accept4,epoll_wait,epoll_pwait,epoll_ctl,ppoll,nanosleep,"
     "clock_nanosleep,usleep,clock_gettime,gettimeofday,sched_yield,[vdso],[[vdso]],dyld4::*,DYLD-STUB$$*,"
     "_kernelrpc_*,"},
    // C++, also inlined without its namespace, and mangled.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_AS_CALLER},
     "std::*,operator new*,operator delete*,_M_*,_S_*,_ZNSt*,_ZNKSt*,_ZSt*,_ZNSs*,_ZNKSs*,_ZN9__gnu_cxx*,"
     "_Znw*,_Zna*,_Zdl*,_Zda*,"},
    // Rust. A C++ program may well have a namespace `core` of its own.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_AS_CALLER},
     "core::alloc::*,core::array::*,core::cell::*,core::char::*,core::clone::*,core::cmp::*,"
     "core::convert::*,core::core_arch::*,core::fmt::*,core::future::*,core::hash::*,core::hint::*,"
     "core::intrinsics::*,core::iter::*,core::mem::*,core::num::*,core::ops::*,core::option::*,"
     "core::panic::*,core::panicking::*,core::pin::*,core::ptr::*,core::result::*,core::slice::*,"
     "core::str::*,core::sync::*,core::task::*,core::time::*,core::ub_checks::*,core::unicode::*,"
     "alloc::alloc::*,alloc::borrow::*,alloc::boxed::*,alloc::collections::*,alloc::fmt::*,"
     "alloc::raw_vec::*,alloc::rc::*,alloc::slice::*,alloc::str::*,alloc::string::*,alloc::sync::*,"
     "alloc::vec::*,hashbrown::*,_ZN3std*,_ZN4core*,_ZN5alloc*,"},
    // Go's routines in assembly, which have no package.
    {LIST_SYMBOLS,
     {LAYER_STANDARD, CALLS_ANYTHING},
     "gcWriteBarrier*,aeshashbody,memeqbody,cmpbody,indexbody,indexbytebody,countbody,gogo,"
     "gosave_systemstack_switch,"},
    // Libraries for C, C++ and Rust.
    {LIST_SYMBOLS,
     {LAYER_PACKAGE, CALLS_AS_CALLER},
     "boost::*,absl::*,folly::*,fmt::v*,google::protobuf::*,grpc_core::*,Eigen::*,tbb::*,nlohmann::*,"
     "spdlog::*,icu_*,tcmalloc::*,tc_malloc,tc_free,je_*,_rjem_*,mi_malloc*,mi_free*,_mi_*,uv_*,uv__*,"
     "SSL_*,EVP_*,OPENSSL_*,CRYPTO_*,ossl_*,ZSTD_*,LZ4_*,sqlite3*,GOMP_*,gomp_*,tokio::*,tokio_util::*,"
     "mio::*,futures::*,futures_util::*,futures_core::*,hyper::*,h2::*,tower::*,axum::*,actix_web::*,"
     "serde::*,serde_core::*,serde_json::*,rayon::*,rayon_core::*,crossbeam*,parking_lot*,regex::*,"
     "regex_automata::*,regex_syntax::*,aho_corasick::*,memchr::*,rand::*,rand_core::*,smallvec::*,"
     "indexmap::*,itertools::*,tracing::*,rustls::*,"},
    // Binaries.
    {LIST_BINARIES,
     {LAYER_RUNTIME, CALLS_AS_CALLER},
     "libjvm,libjava,libjli,libjimage,libnio,libnet,libzip,libverify,libasyncProfiler,java,node,nodejs,"
     "libnode,libv8*,python,python2,python3,libpython*,ruby,libruby*,perl,libperl*,"},
    {LIST_BINARIES,
     {LAYER_STANDARD, CALLS_AS_CALLER},
     "libc,libm,libpthread,libdl,librt,libresolv,libnss_*,ld-*,ld.so*,libstdc++,libc++*,libgcc_s,"
     "libunwind,[vdso],linux-vdso,libsystem_*,libSystem,libdyld,dyld,libobjc,libdispatch,ntdll,kernel32,"
     "KERNEL32,KERNELBASE,ucrtbase,msvcrt,msvcp*,vcruntime*,"},
    {LIST_BINARIES,
     {LAYER_PACKAGE, CALLS_AS_CALLER},
     "libz,libzstd,liblz4,libssl,libcrypto,libjemalloc,libtcmalloc*,libuv,libgomp,libboost_*,"
     "CoreFoundation,Foundation,AppKit,UIKit,"},
    {LIST_BINARIES,
     {LAYER_KERNEL, CALLS_OWN_LAYER},
     "[kernel*,kernel,vmlinux*,unix,genunix,mach_kernel,ntoskrnl,"},
    // The JVM. The JDK's tools, such as javac, are programs.
    {LIST_JVM,
     {LAYER_STANDARD, CALLS_ANYTHING},
     "java.*,javax.*,jdk.*,sun.*,com.sun.*,scala.*,kotlin.*,kotlinx.*,clojure.*,groovy.*,"
     "org.codehaus.groovy.*,android.*,dalvik.*,com.android.*,"},
    {LIST_JVM, {LAYER_YOURS, CALLS_ANYTHING}, "com.sun.tools.*,com.sun.source.*,jdk.javadoc.*,jdk.jshell.*,"},
    {LIST_JVM,
     {LAYER_PACKAGE, CALLS_ANYTHING},
     "jakarta.*,androidx.*,akka.*,cats.*,zio.*,sbt.*,okhttp3.*,okio.*,retrofit2.*,reactor.core.*,"
     "reactor.netty.*,ch.qos.logback.*,net.bytebuddy.*,redis.clients.*,oracle.jdbc.*,software.amazon.*,"
     "one.profiler.*,org.apache.*,org.springframework.*,org.hibernate.*,org.eclipse.*,org.jboss.*,"
     "org.glassfish.*,org.slf4j.*,org.junit.*,org.testng.*,org.mockito.*,org.scalatest.*,org.scalacheck.*,"
     "org.gradle.*,org.openjdk.*,org.postgresql.*,org.mariadb.*,org.h2.*,org.sqlite.*,org.jooq.*,"
     "org.mozilla.*,org.objectweb.*,org.aspectj.*,org.bouncycastle.*,org.yaml.*,org.json.*,org.xerial.*,"
     "org.graalvm.*,org.jetbrains.*,io.netty.*,io.grpc.*,io.vertx.*,io.micrometer.*,io.micronaut.*,"
     "io.quarkus.*,io.undertow.*,io.reactivex.*,io.opentelemetry.*,io.prometheus.*,io.lettuce.*,io.ktor.*,"
     "com.google.common.*,com.google.gson.*,com.google.protobuf.*,com.google.inject.*,com.fasterxml.*,"
     "com.zaxxer.*,com.mysql.*,com.mongodb.*,com.amazonaws.*,com.lmax.*,com.github.benmanes.*,"},
    // Go's import paths.
    {LIST_GO,
     {LAYER_STANDARD, CALLS_ANYTHING},
     "archive.*,bufio.*,bytes.*,cmp.*,compress.*,container.*,context.*,crypto.*,database.*,embed.*,"
     "encoding.*,errors.*,flag.*,fmt.*,go.*,hash.*,html.*,image.*,internal.*,io.*,iter.*,log.*,maps.*,"
     "math.*,mime.*,net.*,os.*,path.*,reflect.*,regexp.*,runtime.*,slices.*,sort.*,strconv.*,strings.*,"
     "sync.*,syscall.*,testing.*,text.*,time.*,unicode.*,unique.*,vendor.*,"},
    {LIST_GO,
     {LAYER_PACKAGE, CALLS_ANYTHING},
     "golang.org/*,google.golang.org/*,go.uber.org/*,go.opentelemetry.io/*,gopkg.in/*,gorm.io/*,"
     "github.com/golang/*,github.com/gin-gonic/*,github.com/gorilla/*,github.com/labstack/*,"
     "github.com/valyala/*,github.com/klauspost/*,github.com/json-iterator/*,github.com/jackc/*,"
     "github.com/lib/pq/*,github.com/go-sql-driver/*,github.com/redis/*,github.com/sirupsen/*,"
     "github.com/spf13/*,github.com/prometheus/client_golang/*,github.com/aws/*,"},
    // Python's paths from the package on, as py-spy has them.
    {LIST_PYTHON_FILES,
     {LAYER_STANDARD, CALLS_ANYTHING},
     "_collections_abc,_strptime,_weakrefset,abc,argparse,ast,asyncio,base64,bisect,bz2,codecs,"
     "collections,concurrent,configparser,contextlib,copy,cProfile,csv,ctypes,dataclasses,datetime,"
     "decimal,difflib,dis,email,encodings,enum,fnmatch,fractions,functools,genericpath,gettext,glob,gzip,"
     "hashlib,heapq,hmac,html,http,importlib,inspect,ipaddress,json,linecache,locale,logging,lzma,"
     "multiprocessing,opcode,operator,os.*,pathlib,pickle,pkgutil,platform,posixpath,pprint,queue,random,"
     "re.*,reprlib,runpy,selectors,shutil,signal,site,socket,socketserver,sqlite3,sre_compile,sre_parse,"
     "ssl,statistics,string,struct,subprocess,tarfile,tempfile,textwrap,threading,tokenize,traceback,"
     "types,typing,unittest,urllib,uuid,warnings,weakref,wsgiref,xml,zipfile,zipimport,"},
    {LIST_PYTHON_FILES,
     {LAYER_PACKAGE, CALLS_ANYTHING},
     "_pytest,aiohttp,anyio,boto3,botocore,celery,certifi,click,django,fastapi,flask,grpc,gunicorn,"
     "httpcore,httpx,jinja2,matplotlib,numpy,pandas,PIL,pkg_resources,pluggy,psycopg,psycopg2,pydantic,"
     "redis,requests,scipy,setuptools,sklearn,sqlalchemy,starlette,tensorflow,torch,tornado,transformers,"
     "urllib3,uvicorn,werkzeug,yaml,"},
};

const size_t name_list_count = COUNT_OF(name_lists);
