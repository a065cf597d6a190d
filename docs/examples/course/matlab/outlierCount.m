function count = outlierCount(v, limit)
  z = zScores(v);
  count = sum(abs(z) > limit);
end
