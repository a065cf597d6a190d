function p = pivotIndex(column)
  [~, p] = max(abs(column));
end
