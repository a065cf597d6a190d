function values = gdbridge_stream(is_normal, base, stream, start, count)
  % VALUES = gdbridge_stream (IS_NORMAL, BASE, STREAM, START, COUNT)
  % Return COUNT numbers after the first START of those that rand or randn gives in a stream of gdbridge_seed.
  if start + count > 5e7
    error('the code draws more than the limit of 50,000,000 random numbers');
  end
  generator = {@rand, @randn}{1 + is_normal};
  generator('state', [base; stream]);
  values = generator(start + count, 1)(start + 1:end);
end
