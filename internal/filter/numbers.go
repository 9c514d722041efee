package filter

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Numbers compares the numbers of two texts, whatever their digits' script and separators.
type Numbers struct {
	sides [2]numberList
}

type numberList struct {
	digits  []byte
	numbers [][]byte
	scaled  bool // a number is followed by a word such as "million"
}

// Agreement returns the share of numbers that both texts have. One language often spells out what the other
// writes in digits, so the share is of the text with fewer, unless strict is set.
func (n *Numbers) Agreement(a, b []byte, strict bool) float64 {
	first, second := &n.sides[0], &n.sides[1]
	first.scan(a)
	second.scan(b)
	among := min(len(first.numbers), len(second.numbers))
	if strict {
		among = max(len(first.numbers), len(second.numbers))
	}
	// The same digits in the same order agree however they are parted, as in 10:30 and 10点30分.
	if among == 0 || bytes.Equal(first.digits, second.digits) {
		return 1
	}
	for _, side := range n.sides {
		for i := range side.numbers {
			// 1.5 million is 150万, so with a scale about, trailing zeros say nothing.
			if side.numbers[i] = bytes.TrimLeft(side.numbers[i], "0"); first.scaled || second.scaled {
				side.numbers[i] = bytes.TrimRight(side.numbers[i], "0")
			}
		}
		slices.SortFunc(side.numbers, bytes.Compare)
	}
	shared := 0
	for left, right := first.numbers, second.numbers; len(left) > 0 && len(right) > 0; {
		order := bytes.Compare(left[0], right[0])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			left = left[1:]
		}
		if order >= 0 {
			right = right[1:]
		}
	}
	return float64(shared) / float64(among)
}

func (l *numberList) scan(text []byte) {
	// Growing once keeps the numbers' views of digits valid.
	l.digits, l.numbers, l.scaled = slices.Grow(l.digits[:0], len(text)), l.numbers[:0], false
	for len(text) > 0 {
		if c := text[0]; c < utf8.RuneSelf && !isDigit(c) || 0x80 <= c && c < 0xd9 || 0xe2 <= c && c <= 0xe9 {
			text = text[1:] // No digit begins with such a byte.
			continue
		}
		if _, width := digitAt(text); width == 0 {
			text = text[1:]
			continue
		}
		start := len(l.digits)
		text = l.appendNumber(text)
		l.numbers = append(l.numbers, l.digits[start:])
		l.scaled = l.scaled || beginsWithScale(text)
	}
}

func (l *numberList) appendNumber(text []byte) (rest []byte) {
	for {
		for digit, width := digitAt(text); width > 0; digit, width = digitAt(text) {
			l.digits, text = append(l.digits, digit), text[width:]
		}
		r, width := utf8.DecodeRune(text)
		following := digitsAt(text[width:])
		isPoint := r == '.' || r == ',' || r == ':' || r == '．' || r == '：' || r == '٫'
		isGrouping := r == ' ' || r == '\u00a0' || r == '\u202f' || r == '\u2009' || r == '\'' || r == '٬'
		if (!isPoint || following == 0) && (!isGrouping || following != 3) {
			return text
		}
		text = text[width:]
	}
}

// digitsAt counts up to four leading digits.
func digitsAt(text []byte) (count int) {
	for _, width := digitAt(text); width > 0 && count < 4; _, width = digitAt(text) {
		text, count = text[width:], count+1
	}
	return count
}

// digitAt returns a leading digit in ASCII, and its width or 0.
func digitAt(text []byte) (byte, int) {
	r, width := utf8.DecodeRune(text)
	if !unicode.IsDigit(r) {
		return 0, 0
	}
	// Unicode lays each script's digits out in order, and runs of several sets each begin with a zero.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return byte('0' + (r-zero)%10), width
}

func beginsWithScale(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte(" "))
	return beginsWithAny(text, "千", "万", "萬", "百万", "百萬", "亿", "億", "兆", "만", "억", "thousand", "mil", "Mil", "billi", "trilli", "bn", "lakh", "crore") &&
		!beginsWithUnit(text)
}

// beginsWithUnit knows the units that are spelt like a scale at first. A dose of 500 milligrams is not one of 50.
func beginsWithUnit(text []byte) bool {
	return beginsWithAny(text, "mile", "millig", "millil", "millim", "millis", "Millig", "Millil", "Millim", "Millis",
		"milig", "milil", "milím", "千克", "千米", "千瓦", "千卡")
}

func beginsWithAny(text []byte, beginnings ...string) bool {
	for _, beginning := range beginnings {
		if len(text) >= len(beginning) && string(text[:len(beginning)]) == beginning {
			return true
		}
	}
	return false
}
