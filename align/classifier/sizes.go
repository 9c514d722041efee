package classifier

// sizeModel predicts the size of a text's translation from its words. Some words are put in few letters and some in many, and
// code is copied where prose shrinks, so this is much closer than one ratio for the whole corpus.
type sizeModel struct {
	byShape [shapes]float32
	byKey   []float32
}

// sizedWord is what a sizeModel needs of a word.
type sizedWord struct {
	key   uint32
	shape shape
	size  uint8
}

func (s *sentence) appendSized(dst []sizedWord) []sizedWord {
	for i := range s.words {
		dst = append(dst, sizedWord{s.words[i].mainKey(), s.words[i].shape, uint8(min(s.spans[i].End-s.spans[i].Start, 16) + 2)})
	}
	return dst
}

func sizeOf(words []sizedWord) (size float32) {
	for _, w := range words {
		size += float32(w.size)
	}
	return size
}

func (m *sizeModel) share(w sizedWord) float32 {
	return float32(w.size) * m.byShape[w.shape] * m.byKey[w.key]
}

func (m *sizeModel) predict(words []sizedWord) (size float32) {
	for _, w := range words {
		size += m.share(w)
	}
	return size
}

// fitSizes learns from texts and their translations. Each round moves every factor against the errors
// of the texts that have it. Errors are clipped, since many pairs may be wrong, and a rare key stays close to 1.
func fitSizes(texts, translations []sideText, keys int) sizeModel {
	sizes := make([]float32, len(texts))
	for n := range sizes {
		sizes[n] = sizeOf(translations[n].sized)
	}
	m := sizeModel{byKey: make([]float32, keys)}
	for key := range m.byKey {
		m.byKey[key] = 1
	}
	for shape := range m.byShape {
		m.byShape[shape] = 1
	}
	type slope struct{ error, weight float32 }
	byKey := make([]slope, keys)
	const shapeRounds, rounds = 8, 28
	for round := range rounds {
		var byShape [shapes]slope
		clear(byKey)
		for n := range texts {
			words := texts[n].sized
			predicted := m.predict(words)
			miss := log(sizes[n] / predicted)
			if round >= 2 {
				miss = min(max(miss, -0.25), 0.25)
			}
			for _, w := range words {
				part, s := m.share(w)/predicted, &byKey[w.key]
				if round < shapeRounds {
					s = &byShape[w.shape]
				}
				s.error, s.weight = s.error+part*miss, s.weight+part
			}
		}
		for shape, s := range byShape {
			m.byShape[shape] *= min(max(1+s.error/(s.weight+1), 0.5), 2)
		}
		// In a small corpus most words are rare, and would soak up the errors of their own pairs.
		prior := 0.15 + 2500/float32(len(texts))
		for key, s := range byKey {
			m.byKey[key] *= 1 + 1.8*(s.error-prior*log(m.byKey[key]))/(s.weight+4*prior)
		}
	}
	return m
}
