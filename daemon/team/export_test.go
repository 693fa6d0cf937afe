package team

// The tier's format, which the tests plant values in.
const (
	EntryPrefix  = entryPrefix
	MaxEntrySize = maxEntrySize
	LeaseTerm    = leaseTerm
)

type SharedEntry = sharedEntry

var (
	EncodeEntry   = encodeEntry
	DecodeEntry   = decodeEntry
	ReadEntry     = readEntry
	OnThisMachine = onThisMachine
)
