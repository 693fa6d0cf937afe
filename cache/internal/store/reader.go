package store

import "sync"

// A keptReader is a read transaction that serves one look-up after another, until the
// file changes. Beginning one costs about as much as the look-up in it.
type keptReader struct {
	mu            sync.Mutex
	idle          *Tx // nil while it is in use
	activeWriters int // no transaction is kept while this is above 0
	version       int // raised when a write begins or ends
}

func (f *file) lookup(id ID, buf []byte) (value []byte, err error) {
	r := &f.reader
	r.mu.Lock()
	tx, version := r.idle, r.version
	r.idle = nil
	r.mu.Unlock()
	if tx == nil || f.isDamaged() {
		f.endReader(tx)
		if tx, err = f.begin(false); err != nil {
			return nil, err
		}
	}
	if key, found := tx.Find(id); found {
		value = tx.Record(key, buf)
	}
	err = tx.err
	r.mu.Lock()
	if err == nil && r.activeWriters == 0 && r.version == version {
		tx, r.idle = r.idle, tx
	}
	r.mu.Unlock()
	f.endReader(tx)
	return value, err
}

// suspendReader ends the kept transaction, and keeps no other until resume is called.
func (f *file) suspendReader() (resume func()) {
	change := func(delta int) {
		r := &f.reader
		r.mu.Lock()
		tx := r.idle
		r.idle, r.activeWriters, r.version = nil, r.activeWriters+delta, r.version+1
		r.mu.Unlock()
		f.endReader(tx)
	}
	change(+1)
	return func() { change(-1) }
}

func (f *file) endReader(tx *Tx) {
	if tx != nil {
		f.endView(tx.bolt)
	}
}
