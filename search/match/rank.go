package match

import (
	"math"
	"slices"
)

// A Passage is one of the consecutive parts of a document.
type Passage struct {
	Text string
	// Level is 1 to 6 for a heading, and otherwise 0.
	Level int
}

// Parameters of the ranking. Lengths are in bytes.
const (
	// window is the length of text that counts as one document for a term's rarity.
	window = 600
	// saturation is the count at which a term earns half of what it can.
	saturation = 2
	// A match counts for the passages around it, fading with distance. The near
	// reach finds the answer, and the far one the topic.
	nearReach, farReach = 300, 2000
	farWeight           = 0.2
	// acrossHeading is the share of a match that reaches into the next section.
	acrossHeading = 0.2
	// headingWeight is what a passage earns for a term in its own heading. Each
	// heading further up earns half as much.
	headingWeight = 0.4
)

// Rank scores each passage of a document as an answer to query. All scores are
// 0 if no word matches.
//
// The score is BM25 with each term counted in and around the passage, since an
// answer often stands beside the words of its question. Counting by distance
// makes the ranking the same for short lines as for long paragraphs.
func Rank(passages []Passage, query string) []float32 {
	s := newScanner(query)
	n := len(passages)
	counts := make([]float32, len(s.terms)*n) // by term, then by passage
	for i, p := range passages {
		s.scan(p.Text, func(term int, weight float32) { counts[term*n+i] += weight })
	}
	scores := make([]float32, n)
	near, far := newSpread(passages, nearReach), newSpread(passages, farReach)
	for t := range s.terms {
		counts := counts[t*n : (t+1)*n]
		idf := rarity(passages, counts)
		if idf == 0 {
			continue
		}
		near.addScores(scores, counts, idf)
		far.addScores(scores, counts, idf*farWeight)
		addHeadingScores(scores, passages, counts, idf*headingWeight)
	}
	return scores
}

// rarity returns BM25's inverse document frequency for a term, or 0 if the term
// is absent.
func rarity(passages []Passage, counts []float32) float32 {
	with, length, lastWindow := 0.0, 0, -1
	for i, p := range passages {
		if counts[i] > 0 && length/window != lastWindow {
			with, lastWindow = with+1, length/window
		}
		length += len(p.Text)
	}
	if with == 0 {
		return 0
	}
	return float32(math.Log(1 + (float64(length/window+1)-with+0.5)/(with+0.5)))
}

// A spread carries counts from each passage to its neighbours.
type spread struct {
	// share[i] is what is left of a count between the middles of passages i-1 and i.
	share   []float32
	scratch []float32
}

func newSpread(passages []Passage, reach float32) spread {
	s := spread{make([]float32, len(passages)), make([]float32, len(passages))}
	var previous float32
	for i, p := range passages {
		half := reach / (reach + float32(len(p.Text))/2)
		s.share[i], previous = previous*half, half
		if p.Level > 0 {
			s.share[i] *= acrossHeading
		}
	}
	return s
}

// addScores adds to each score weight times the saturated count around its passage.
func (s spread) addScores(scores, counts []float32, weight float32) {
	// negligible keeps a fading count out of the subnormal numbers, which are slow.
	const negligible = 1e-9
	var carried float32
	for i, count := range counts {
		carried = carried*s.share[i] + count + negligible
		s.scratch[i] = carried
	}
	carried = 0
	for i, count := range slices.Backward(counts) {
		around := s.scratch[i] + carried
		scores[i] += weight * around / (around + saturation)
		carried = (carried + count + negligible) * s.share[i]
	}
}

// addHeadingScores adds weight to the passages under each heading that has a term.
func addHeadingScores(scores []float32, passages []Passage, counts []float32, weight float32) {
	var byLevel [7]float32
	var current float32
	for i, p := range passages {
		if p.Level > 0 {
			current = max(min(counts[i], 1), byLevel[p.Level-1]/2)
			for level := p.Level; level < len(byLevel); level++ {
				byLevel[level] = current
			}
		}
		scores[i] += weight * current
	}
}
