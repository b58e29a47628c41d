package sandbox

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_AARCH64

var harmlessOldCalls []uint32

var oldFileCalls []fileCall
