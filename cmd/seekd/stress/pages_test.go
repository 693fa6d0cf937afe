package stress

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
)

// An image is the bytes of a bbolt file. A page begins with its number (8 bytes),
// flags (2), count of elements (2) and count of further pages (4). A branch's
// elements, of 16 bytes each, follow, and each ends in a child's number.
type image []byte

const (
	headerSize, elementSize = 16, 16

	branchPage, leafPage, freelistPage = 0x01, 0x02, 0x10
)

var (
	pageSize = os.Getpagesize()
	order    = binary.NativeEndian
)

func (im image) page(id int) []byte { return im[id*pageSize:][:pageSize] }

// pages returns the numbers of the pages that have any of the given flags.
func (im image) pages(flags uint16) (ids []int) {
	for id := range len(im) / pageSize {
		if page := im.page(id); order.Uint64(page) == uint64(id) && order.Uint16(page[8:])&flags != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

func (im image) children(branch int) int { return int(order.Uint16(im.page(branch)[10:])) }

func (im image) setChild(branch, element, child int) {
	order.PutUint64(im.page(branch)[headerSize+element*elementSize+8:], uint64(child))
}

// roots returns the pages that are, or lately were, the top branch of a bucket.
func (im image) roots(bucket string) (ids []int) {
	branches := im.pages(branchPage)
	for _, rest := range bytes.Split(im, []byte(bucket))[1:] {
		if len(rest) >= 8 && slices.Contains(branches, int(order.Uint64(rest))) {
			ids = append(ids, int(order.Uint64(rest)))
		}
	}
	return ids
}

// cycle returns what makes the top branch of the keys one of its own children.
func cycle(element int) func(image) image {
	return func(im image) image {
		for _, root := range im.roots("keys") {
			im.setChild(root, element, root)
		}
		return im
	}
}

// deepCycle returns what makes the second child of the keys' top branch a branch
// that is its own first child. A walk from the first child then descends for ever.
func deepCycle() func(image) image {
	return func(im image) image {
		for _, root := range im.roots("keys") {
			child := int(order.Uint64(im.page(root)[headerSize+elementSize+8:]))
			copy(im.page(child)[8:], im.page(root)[8:])
			im.setChild(child, 0, child)
		}
		return im
	}
}

// A damage spoils an image, and returns what is left of it.
type damage struct {
	name  string
	spoil func(image, *rand.Rand) image
}

func damages() []damage {
	flip := func(b []byte, rng *rand.Rand) { b[rng.IntN(len(b))] ^= 1 << rng.IntN(8) }
	return []damage{
		{"bits flipped anywhere", func(im image, rng *rand.Rand) image {
			for range 1 + rng.IntN(64) {
				flip(im, rng)
			}
			return im
		}},
		{"bits flipped in page structure", func(im image, rng *rand.Rand) image {
			for range 1 + rng.IntN(4) {
				kind := pick(rng, []uint16{branchPage, leafPage, leafPage, freelistPage})
				flip(im.page(pick(rng, im.pages(kind)))[:headerSize+2*elementSize], rng)
			}
			return im
		}},
		{"pages zeroed", func(im image, rng *rand.Rand) image {
			for range 1 + rng.IntN(4) {
				// One time in four it is among the first, which say where all else is.
				clear(im.page(rng.IntN(pick(rng, []int{4, len(im) / pageSize, len(im) / pageSize, len(im) / pageSize}))))
			}
			return im
		}},
		{"truncation", func(im image, rng *rand.Rand) image { return im[:rng.IntN(len(im))] }},
		{"page cycle", func(im image, rng *rand.Rand) image {
			branch := pick(rng, im.pages(branchPage))
			im.setChild(branch, pick(rng, []int{0, rng.IntN(im.children(branch))}), branch)
			return im
		}},
	}
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// overwrite changes the file at path, which holds old, into spoilt. It writes only
// what differs, in place, as a failing disk would.
func overwrite(path string, old, spoilt image) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if len(spoilt) < len(old) {
		return f.Truncate(int64(len(spoilt)))
	}
	for id := range len(old) / pageSize {
		if !bytes.Equal(old.page(id), spoilt.page(id)) {
			if _, err := f.WriteAt(spoilt.page(id), int64(id*pageSize)); err != nil {
				return err
			}
		}
	}
	return nil
}
