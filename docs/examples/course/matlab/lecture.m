% Week 3: quadrature, pivoting and spread.
rate = 0.4;
decay = @(t) exp(-rate * t);
disp(midpointRule(decay, 0, 3, 6))
disp(pivotIndex([1.5; -8; 4]))
disp(zScores([2 4 9 5]))
disp(outlierCount([2 4 9 5 30], 1.8))
disp(newtonStep(1.5, 0.25, 3))
