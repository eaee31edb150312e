"""How large things in a corpus may be. All lie far above real use, and keep a wrong file from filling the memory."""

LONGEST_LINE = 10_000_000  # Characters.
LONGEST_WORD = 10_000
LONGEST_SENTENCE = 2_000  # Tokens. A longer one is not refused but cut up.
MOST_TAGS = 5_000
# Past the first bytes, a compressed file may unpack to this many times its size. Corpora reach about 20.
FREELY_UNPACKED, MOST_EXPANSION = 16 * 2**20, 250
