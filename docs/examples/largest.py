def largest(values):
    place = values.argmax()
    best = values[place]
    return best, place
