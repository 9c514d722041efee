package tibetan

// AppendWord appends word to the text in dst, with a tsek between them if dst
// ends in a letter or a digit.
func AppendWord[T Text](dst []byte, word T) []byte {
	if len(word) > 0 && needsTsek(last(dst)) {
		dst = append(dst, Tsek...)
	}
	return append(dst, word...)
}

func needsTsek(r rune) bool { return IsLetter(r) && r != visarga || r >= '༠' && r <= '༩' }

// AppendParticle appends form to the text in dst. A joined form takes the
// place of a final tsek and of a suffix འ (མཁའ gives མཁའི and མཁར), so up to six
// bytes at the end of dst may be overwritten. Any other form follows a tsek.
func AppendParticle(dst []byte, form Form) []byte {
	info := &rules().forms[form]
	if !info.joined {
		return AppendWord(dst, info.text)
	}
	if isTsek(last(dst)) {
		dst = dst[:len(dst)-width]
	}
	if last(dst) == achung && IsLetter(at(dst, len(dst)-2*width)) {
		dst = dst[:len(dst)-width]
	}
	return append(dst, info.text...)
}

// AppendShad ends the clause in dst. A final tsek is dropped, except that ང
// keeps or gains one, and a bare final ག stands for the shad itself.
func AppendShad(dst []byte) []byte {
	if isTsek(last(dst)) {
		dst = dst[:len(dst)-width]
	}
	letter := len(dst) - width
	for isVowel(at(dst, letter)) {
		letter -= width
	}
	switch {
	case last(dst) == 'ག':
		return dst
	case at(dst, letter) == 'ང':
		dst = append(dst, Tsek...)
	}
	return append(dst, Shad...)
}

// SplitJoined reports whether a syllable can be read as an open host and a
// joined particle, which starts at byte cut. A final ར or ས may just as well be
// the word's own suffix (མར is also "butter"): such forms are [Form.Ambiguous].
// Pass syllable[:cut] to [AppendHost] for the host's own spelling, or to
// SplitJoined again, since forms can stack (པའིའོ).
func SplitJoined[T Text](syllable T) (cut int, form Form, ok bool) {
	set := rules()
	for _, form := range set.joined {
		text := set.forms[form].text
		cut := len(syllable) - len(text)
		if cut <= 0 || string(syllable[cut:]) != text {
			continue
		}
		if host := syllable[:cut]; isPrefixedRoot(host) || suffixOf(host) == Open && (last(host) != achung || cut == width) {
			return cut, form, true
		}
	}
	return len(syllable), NoForm, false
}

// AppendHost appends text from whose last syllable a joined particle was cut,
// and puts back the འ that joining dropped: ནམ་མཁ becomes ནམ་མཁའ.
func AppendHost[T Text](dst []byte, text T) []byte {
	dst = append(dst, text...)
	if isPrefixedRoot(lastSyllable(text)) {
		dst = append(dst, "འ"...)
	}
	return dst
}
