package cache

import (
	"encoding/binary"
	"hash/crc32"
)

// maxValueSize is more than any value that we write. A longer one is a damaged
// length, and is not worth reading.
const maxValueSize = 4 << 20

// seal appends a checksum to value. It covers the key too, so that a value is
// no good in another's place.
func seal(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, checksum(key, value))
}

// unseal returns the value that was sealed, or false if it is missing or damaged.
func unseal(key, sealed []byte) ([]byte, bool) {
	end := len(sealed) - crc32.Size
	if end < 0 || end > maxValueSize {
		return nil, false
	}
	return sealed[:end], binary.BigEndian.Uint32(sealed[end:]) == checksum(key, sealed[:end])
}

// unsealCopy is unseal for a value that outlives its transaction. It copies first,
// to buf, so that what is checked is what is served even if the file is changing.
func unsealCopy(buf, key, sealed []byte) ([]byte, bool) {
	if len(sealed) > maxValueSize {
		return nil, false
	}
	return unseal(key, append(buf, sealed...)[len(buf):])
}

func checksum(key, value []byte) uint32 {
	castagnoli := crc32.MakeTable(crc32.Castagnoli) // made once, on first use
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}
