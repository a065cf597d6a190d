function x = newtonStep(x, y, slope)
  x = x - y / slope;
end
