package pipeline

var realSizes = defaultSizes

// ShrinkSizes makes a small input take many blocks, chunks and shards.
func ShrinkSizes() { defaultSizes = sizes{block: 48 << 10, chunk: 32 << 10} }

// RestoreSizes undoes ShrinkSizes.
func RestoreSizes() { defaultSizes = realSizes }
