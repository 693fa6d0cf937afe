package store

import "golang.org/x/sys/unix"

// releaseMapping takes the file's pages out of the process's resident memory. They
// stay in the kernel's cache, and come back when they are next read.
func (tx *Tx) releaseMapping() {
	tx.guard(func() error {
		// The mapping is read-only, and cannot move during a transaction. A failure costs only memory.
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.file.db.Info().Data, uintptr(tx.bolt.Size()), unix.MADV_DONTNEED)
		return nil
	})
}
