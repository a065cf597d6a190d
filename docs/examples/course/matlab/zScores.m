function z = zScores(v)
  z = (v - mean(v)) / std(v);
end
