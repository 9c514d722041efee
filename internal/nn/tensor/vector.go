package tensor

// lanes is the number of values in a vector register.
const lanes = 8

// vectorPart returns how many of n values the assembly takes.
func vectorPart(n int) int {
	if vectorised() {
		return n &^ (lanes - 1)
	}
	return 0
}

// Add sets dst += src.
func Add(dst, src []float32) { AddScaled(dst, src, 1) }

// AddScaled sets dst += scale·src.
func AddScaled(dst, src []float32, scale float32) {
	sameLength(len(dst), len(src))
	n := vectorPart(len(dst))
	if n > 0 {
		addScaledVector(dst[:n], src[:n], scale)
	}
	for i := n; i < len(dst); i++ {
		dst[i] += float32(scale * src[i])
	}
}

// Scale multiplies every value by scale.
func Scale(values []float32, scale float32) {
	n := vectorPart(len(values))
	if n > 0 {
		scaleVector(values[:n], scale)
	}
	for i := n; i < len(values); i++ {
		values[i] *= scale
	}
}

// Shift adds a number to every value.
func Shift(values []float32, by float32) {
	n := vectorPart(len(values))
	if n > 0 {
		shiftVector(values[:n], by)
	}
	for i := n; i < len(values); i++ {
		values[i] += by
	}
}

// MulElements sets dst[i] = a[i]·b[i]. dst may be a or b.
func MulElements(dst, a, b []float32) {
	sameLength(len(dst), len(a))
	sameLength(len(dst), len(b))
	n := vectorPart(len(dst))
	if n > 0 {
		mulElementsVector(dst[:n], a[:n], b[:n])
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// SumFrom adds the values to a sum one by one, in order.
func SumFrom(sum float32, values []float32) float32 {
	for _, value := range values {
		sum += value
	}
	return sum
}

// Dot returns the inner product of a and b.
func Dot(a, b []float32) float32 {
	sameLength(len(a), len(b))
	var sum float32
	n := vectorPart(len(a))
	if n > 0 {
		sum = dotVector(a[:n], b[:n])
	}
	for i := n; i < len(a); i++ {
		sum += float32(a[i] * b[i])
	}
	return sum
}
