package sspa

// A Critic is a frozen translation model that says how well a source text explains its translation.
// Its methods may be called from several goroutines at once.
type Critic interface {
	// AppendSource appends the tokens of a source text to dst, with any marks that the model expects around them.
	AppendSource(dst []Token, text []byte) []Token
	// AppendTarget does the same for a translation.
	AppendTarget(dst []Token, text []byte) []Token
	// Dim returns the length of an embedding.
	Dim() int
	// Embedding returns the vector that the model reads for a source token. The caller must not change it.
	Embedding(id int32) []float32
	// MaxTokens returns the most tokens that one side of a pair may have.
	MaxTokens() int
	// Score sets each pair's Loss and, if gradients is true, its Gradient. A loss that is not finite is an error.
	Score(batch []TokenPair, gradients bool) error
	// Close frees the model.
	Close() error
}

// A Token is an entry of a critic's vocabulary, and the bytes text[Start:End] that it stands for.
// A mark such as the end of the sentence has Start == End. Separators may lie between tokens.
type Token struct {
	ID, Start, End int32
}

// A TokenPair is a tokenised text and its translation, with a critic's verdict on them.
type TokenPair struct {
	Source, Target []Token
	// Loss is the cross-entropy of Target given Source, in nats for each target token.
	Loss float32
	// Gradient is that of Loss at the source embeddings: Dim values for each token of Source.
	// Score reuses its capacity.
	Gradient []float32
}
