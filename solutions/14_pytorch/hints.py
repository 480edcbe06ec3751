# Every build reads this file, so it must not import PyTorch.
import sympy as sp

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "to_tensors",
    "Look at the first and third rows of the table above.",
    "Make a tensor of each array, and give each its type. Do not count on the type that the array happens to have.",
    "Try torch.tensor(np.array([1, 2]), dtype=torch.float64), and look at its dtype. You need two such calls, with other types.",
)
mistakes("to_tensors", {
    "The features must be float32, whatever type the array has.": [edit(", dtype=torch.float32", ""), edit("float32", "float64")],
    "The labels must be int64, whatever type the array has.": [edit(", dtype=torch.int64", ""), edit("int64", "float32"), edit("int64", "int32")],
    "Both results must be tensors.": lambda X, labels: (X.astype("float32"), labels),
    "The features are made integers, which loses their fractions.": edit("float32", "int64"),
    "The labels are made a column. They should keep their shape (n,).": edit("(labels", "(labels[:, None]"),
    "The features are divided by 255. The task asks for the same values.": edit("(X", "(X / 255"),
})  # fmt: skip

hints(
    "autograd_gradient",
    "The demo above does this for one number. Find the three things that it does with w.",
    "Make a marked tensor from x. Call f on that tensor, and call backward on the result. Then read the gradient from the tensor that you marked.",
    "backward itself returns None, so there is nothing to keep from it. To check yourself: the sum of the squares of [1, 2] has the gradient [2, 4].",
)
mistakes("autograd_gradient", {
    "The tensor is float32, which has lost the last digits of x. torch.Tensor and float() both give float32.": edit("x, ", "x, dtype=torch.float32, "),
    "This is the value of f, and not its gradient.": edit("leaf.grad", "f(leaf).detach()"),
    "This is x itself. Its gradient is in the field grad.": edit("leaf.grad", "leaf.detach()"),
    "backward runs twice, and the two gradients add up.": edit("f(leaf).backward()", "f(leaf).backward(); f(leaf).backward()"),
    "The gradient is flattened. It should have the shape of x.": then(lambda gradient: gradient.ravel()),
})  # fmt: skip

hints(
    "uncleared_distance",
    "Write down what grad holds after the first call of backward, after the second and after the third.",
    "Each step moves by lr times what grad then holds. Add up the t steps, and take the common factors out of the sum.",
    "What is left is 1 + 2 + ... + t. Pair the first term with the last, the second with the last but one, and so on. For t = 4 it is 10.",
)
mistakes("uncleared_distance", {
    "This is the distance of a loop that does clear, or the last step alone. The steps grow, and all of them count.": edit(" * (t + 1) / 2", ""),
    "The first step already uses one gradient, since backward comes before the update.": edit("t + 1", "t - 1"),
    "This is the area under a line. The steps are whole, so add them exactly: one step must give lr times g.": edit("(t + 1)", "t"),
    "Every step is taken to be as long as the last one.": edit("(t + 1) / 2", "t"),
    "The half is missing from the sum of 1 to t.": edit(" / 2", ""),
    "The learning rate is left out.": edit("lr * ", ""),
    "This is the change in the weight. The distance is positive.": then(lambda distance: -distance),
    "grad is taken to double at each step. Each call adds just one more g.": edit("t * (t + 1) / 2", "(2**t - 1)"),
})  # fmt: skip

hints(
    "autograd_descent",
    "The paragraph above names all that you need. Each step has three parts: find the gradient, move, and clear.",
    "Before the loop, make a marked copy of start. In the loop, call f afresh and go backward. Then move the point in place, where nothing is recorded, and clear its gradient.",
    "x = x - something makes a new tensor, which is not your marked leaf and has no grad, whereas -= changes the leaf itself. To check yourself: on the sum of squares, each step with lr = 0.25 halves the point.",
)
mistakes("autograd_descent", {
    "The gradient is never cleared, so each step follows the sum of all the gradients so far.": edit("x.grad = None", "pass"),
    "The steps go uphill. Subtract the gradient.": edit("-=", "+="),
    "The learning rate is left out.": edit("lr * ", ""),
    "One step too many is taken.": edit("(steps)", "(steps + 1)"),
    "One step too few is taken.": edit("(steps)", "(steps - 1)"),
    "Only one step is taken. Is the return inside the loop, or the update outside it?": edit("(steps)", "(min(steps, 1))"),
    "The gradient is found once, at the start. Each step needs the gradient at its own point.": lambda f, start, lr, steps: start - steps * lr * gradient_at(f, start),
    "The point never moves. Is the update made on a copy, or the gradient cleared before it is used?": edit("x -= lr * x.grad", "pass"),
})  # fmt: skip


def gradient_at(f, point):
    leaf = point.clone().requires_grad_()
    f(leaf).backward()
    return leaf.grad


hints(
    "to_linear",
    "Compare the shape of W with the shape of the weight that the demo printed.",
    "Make a layer of the right size, and then overwrite its two parameters. They are marked leaves, so that must happen where nothing is recorded.",
    "The last row of the table of tensors shows how to write one tensor into another. That keeps the type of the one written into. Make tensors of the arrays first, and transpose the one that needs it.",
)
mistakes("to_linear", {
    "The layer's weight must have a row for each unit. W has a column for each.": edit("W.T", "W"),
    "The weights must be transposed. Reshaping gives the same shape, with the numbers in other places.": edit("W.T", "W.T if len(W) == len(b) else W.reshape(len(b), -1)"),
    "The layer's bias must hold the numbers of b. A new layer starts with random ones.": edit("layer.bias.copy_(torch.tensor(b))", "pass"),
    "The layer's weight must hold the numbers of W. A new layer starts with random ones.": edit("layer.weight.copy_", "layer.weights = "),
    "The parameters must stay float32. A tensor made from W or b is float64.": edit("layer.weight.copy_", "layer.weight = nn.Parameter"),
    "The parameters must still require gradients.": edit("return layer", "return layer.requires_grad_(False)"),
    "The result must be the nn.Linear itself.": edit("return layer", "return layer.weight"),
})  # fmt: skip

hints(
    "port_network",
    "List what happens to an input, in order. There are four stages, and each is a module.",
    "Make the two layers with your to_linear, and chain them with their activations in an nn.Sequential.",
    "A layer adds its bias, but this network subtracts its thresholds. Which bias has the same effect as a threshold of 2?",
)
mistakes("port_network", {
    "The thresholds are used as biases. A bias is added, and a threshold is subtracted.": edit("-gamma", "gamma") + edit("-theta", "theta"),
    "The hidden units' thresholds are added. They should be subtracted.": edit("-gamma", "gamma"),
    "The output units' thresholds are added. They should be subtracted.": edit("-theta", "theta"),
    "The output units lack their sigmoid. In chapter 6 they have one too.": edit("output, nn.Sigmoid()", "output"),
    "The hidden units lack their sigmoid.": edit("hidden, nn.Sigmoid()", "hidden"),
    "The hidden units use the ReLU. This network's units are all sigmoids.": edit("hidden, nn.Sigmoid()", "hidden, nn.ReLU()"),
    "The outputs go through a softmax. Each has a sigmoid of its own.": edit("output, nn.Sigmoid()", "output, nn.Softmax(dim=1)"),
    "The weights are not transposed exactly once. to_linear already does it.": [edit("(V", "(V.T") + edit("(W", "(W.T"), edit("(V", "(V.T"), edit("(W", "(W.T")],
    "The thresholds are left out.": edit("-gamma", "0 * gamma") + edit("-theta", "0 * theta"),
})  # fmt: skip

hints(
    "TwoLayerNet",
    "Follow the class Residual above, line by line. What does it do in __init__, and what in forward?",
    "In __init__, begin as Residual does, and then store three parts on self: two layers and the dropout. In forward, pass X through them in the task's order, and return the result.",
    "The ReLU has no parameters, so it needs no part: torch.relu is a plain function, like the tanh in Residual. The second layer takes as many inputs as the first has units.",
)
mistakes("TwoLayerNet", {
    "The ReLU is missing, so the two layers collapse into one.": edit("torch.relu", ""),
    "The hidden units use another activation. The task asks for the ReLU.": [edit("relu", "tanh"), edit("relu", "sigmoid")],
    "The module ends in a softmax. It should return the logits themselves.": [edit("(H))", "(H)).softmax(1)"), edit("(H))", "(H)).log_softmax(1)")],
    "The ReLU is applied to the logits too, so none can be negative.": edit("(H))", "(H)).relu()"),
    "The ReLU comes before the first layer. It belongs between the two.": edit("torch.relu(self.hidden(X))", "self.hidden(torch.relu(X))"),
    "In training mode, dropout must act on the hidden units, and on nothing else.": [edit("self.dropout(H)", "H"), edit("self.output(self.dropout(H))", "self.dropout(self.output(H))")],
    "In evaluation mode, nothing may be dropped. nn.Dropout, stored on self, follows the mode.": [edit("self.dropout(H)", "F.dropout(H)"), edit("self.dropout(H)", "nn.Dropout(0.25)(H)")],
    "Each hidden unit must be dropped with probability p.": [edit("(p)", "()"), edit("(p)", "(1 - p)")],
    "One layer must lead from d inputs to q units, and the other from q to k.": [edit("(d, q)", "(q, d)"), edit("(q, k)", "(d, k)")],
    "The module must hold two nn.Linear layers, made in __init__ and stored on self. A plain list hides them.": [edit("self.hidden =", "hidden ="), edit("nn.Linear(d, q)", "[nn.Linear(d, q)]")],
    "forward must return the logits, as a tensor.": edit("return ", ""),
})  # fmt: skip

hints(
    "double_softmax_floor",
    "The loss of one sample is minus the logarithm of the softmax of its logits, taken at the true class.",
    "The logits are one 1 and k - 1 zeros. Exponentiate each and add them up. Which share of that sum belongs to the true class?",
    "For k = 2 the exponentials are e and 1, so the true class gets about 0.73 and the loss is about 0.31. Each further class adds one more term to the sum.",
)
mistakes("double_softmax_floor", {
    "This is the loss if the numbers are taken as probabilities. The loss applies a softmax to them first.": lambda k: 0 * k,
    "There are k - 1 wrong classes, and not k.": edit("k - 1", "k"),
    "This is the probability of the true class. The loss is minus its logarithm.": then(lambda loss: sp.exp(-loss)),
    "The sign is lost. The loss is minus the logarithm, and so is positive.": then(lambda loss: -loss),
    "The numerator of the softmax is lost. The true class's exponential is e, and not 1.": edit(") - 1", ")"),
    "This is the loss of an even guess. The true class's logit is larger than the others by 1.": lambda k: sp.log(k),
    "The true class is missing from the softmax's denominator.": edit("sp.E + ", ""),
    "Only one wrong class is counted.": edit("k - 1", "1"),
})  # fmt: skip

hints(
    "train_epoch",
    "Each step is the one of your autograd_descent: find the gradient, move, clear. The optimiser now does the last two.",
    "Set the mode, and loop over the loader, which gives features and labels. For each batch: clear, compute the loss from the model's logits, go backward, and step. Keep a running total.",
    "A batch's loss is a mean, so turn it back into a sum before you add it. Batches of 3 and 1 samples with losses 2 and 6 have a total of 12, and a mean of 3. item gives a loss as a plain number.",
)
mistakes("train_epoch", {
    "The gradients are not cleared for each batch, so each step also follows those of the batches before it.": edit("optimiser.zero_grad()", "pass"),
    "The model must be put in training mode before it is used.": [edit("model.train()", "pass"), edit("model.train()", "model.train")],
    "The weights must change. Each batch needs backward to find the gradients, and then step to use them before they are cleared.": [
        edit("optimiser.step()", "optimiser.step"),
        edit("loss.backward()", "pass"),
        edit("optimiser.step()", "optimiser.zero_grad(); optimiser.step()"),
    ],
    "A softmax is applied before the loss, which takes logits.": edit("model(X)", "model(X).softmax(1)"),
    "The batches' means are averaged, so the short last batch counts too much.": edit(" * len(X)", "") + edit("loader.dataset", "loader"),
    "The batches' means are added as they are, and divided by the number of samples. Weight each by its batch's size.": edit(" * len(X)", ""),
    "The total is divided by the number of batches. That is what len(loader) counts.": edit("loader.dataset", "loader"),
    "The total is not divided by the number of samples.": [edit(" / len(loader.dataset)", ""), edit(" / len(loader.dataset)", "") + edit(" * len(X)", "")],
    "Every batch is counted at the full batch size, but the last one is short.": edit("len(X)", "loader.batch_size"),
    "Only the last batch's loss is counted.": [edit("total / len(loader.dataset)", "loss.item()"), edit("+=", "=")],
    "The step follows the batch's summed loss. It should follow the mean.": edit("loss.backward()", "(loss * len(X)).backward()"),
    "The loss is measured again after the step. Use the one that gave the gradient.": edit("loss.item()", "F.cross_entropy(model(X), labels).item()"),
    "Only the first batch is used. Is the return inside the loop?": [edit("\n    return", "\n        return"), edit("\n    return total / len(loader.dataset)", "\n        return loss.item()")],
    "The optimiser steps once, after the loop. It should step for each batch.": [
        edit("        optimiser.step()\n", "") + edit("    return", "    optimiser.step()\n    return"),
        edit("        optimiser.step()\n", "") + edit("    return", "    optimiser.step()\n    return") + edit("optimiser.zero_grad()", "pass"),
    ],
})  # fmt: skip

hints(
    "evaluate_model",
    "Start from your train_epoch. Take out all that changes the model, and use both switches of the paragraph above.",
    "Keep two running totals over the batches: the summed loss, and the number of right answers. Divide both by the number of samples at the end.",
    "A row's predicted class is the position of its largest logit, which argmax finds along the classes' dimension. Comparing those with the labels gives truth values, and their sum is a count.",
)
mistakes("evaluate_model", {
    "The model must be put in evaluation mode before it is used. no_grad does not do that.": edit("model.eval()", "pass"),
    "No graph may be recorded while the model runs. eval does not see to that.": edit("no_grad", "enable_grad"),
    "A softmax is applied before the loss, which takes logits.": edit("(Z, ", "(Z.softmax(1), "),
    "The batches' mean losses are averaged, so the short last batch counts too much.": edit(" * len(X)", "") + edit("loss / n", "loss / len(loader)"),
    "The batches' accuracies are averaged, so the short last batch counts too much.": edit(".sum()", ".float().mean()") + edit("right / n", "right / len(loader)"),
    "The batches' means are added as they are, and divided by the number of samples. Weight each by its batch's size.": [edit(" * len(X)", ""), edit(".sum()", ".float().mean()")],
    "The total is divided by the number of batches. That is what len(loader) counts.": [edit("loader.dataset", "loader"), edit("loss / n", "loss / len(loader)"), edit("right / n", "right / len(loader)")],
    "Every batch is counted at the full batch size, but the last one is short.": [edit("len(X)", "loader.batch_size"), edit("len(loader.dataset)", "len(loader) * loader.batch_size")],
    "The accuracy is a percentage. The task asks for a fraction.": edit("right / n", "100 * right / n"),
    "The right answers are counted, but not divided by the number of samples.": edit("right / n", "right"),
    "This is the error rate. The accuracy counts the right answers.": edit("==", "!="),
    "The largest logit is sought down the columns. Each row is one sample.": edit("Z.argmax(dim=1)", "Z.argmax(dim=0)"),
    "Only the last batch is counted. Add to the totals.": edit("loss +=", "loss =") + edit("right +=", "right ="),
    "The model is never called. The loader gives features, and not logits.": edit("model(X)", "X"),
    "The largest logit itself is compared with the label. The predicted class is its position.": edit("Z.argmax(dim=1)", "Z.amax(dim=1)"),
})  # fmt: skip

hints(
    "read_table",
    "Begin by printing the rows that csv.DictReader gives for datasets.DATA / 'penguins.csv', opened as the text above says.",
    "Keep the rows in which no value is the empty string. Collect their class names, and sort the distinct ones. Then build a list of numbers and a label for each row, and make tensors of both.",
    "A row's features are its values under every name but target, each put through float. A list's method index gives a name's position: in ['ant', 'bee'], 'bee' is at 1. Your to_tensors sets the types.",
)
mistakes("read_table", {
    "classes must list each name once, in sorted order.": [edit("sorted(set(names))", "sorted(names)"), edit("sorted(set(names))", "list(dict.fromkeys(names))")],
    "The data set must have one sample for each row below the header.": edit("values())]\n", "values())][:-1]\n"),
    "The class must come from the column named target, wherever that stands.": edit("row.pop(target)", "row.popitem()[1]"),
    "A row with an empty cell must be left out, before the classes are listed.": [edit(" if all(row.values())", ""), edit("all(row.values())", "row[target]"), edit("all(", "any(")],
    "A comma between quotes belongs to its cell. The csv module knows that.": edit("(file)", "(file, quoting=csv.QUOTE_NONE)"),
    "This UTF-8 file begins with a byte-order mark, which must not become part of the first column's name.": edit("-sig", ""),
    "The labels are numbered in the order in which the classes appear. Each should be a position in the sorted list.": edit("classes.index", "list(dict.fromkeys(names)).index"),
    "The labels start at 1. Positions in a list start at 0.": edit("index(name)", "index(name) + 1"),
    "The columns are sorted by name. Keep them in the file's order.": edit("text in row.values()", "_, text in sorted(row.items())"),
    "The features are cut to whole numbers.": edit("float(text)", "int(float(text))"),
    "The features must be float32.": edit("*to_tensors(np.array(features), np.array(labels))", "torch.tensor(np.array(features)), torch.tensor(labels)"),
    "The result must be a pair: a TensorDataset of features and labels, and then the classes.": [edit(", classes", ""), then(lambda pair: pair[::-1])],
    "Incomplete rows that follow one another must all be left out. Removing an item from a list while looping over it skips the next one.": edit("[row for row in csv.DictReader(file) if all(row.values())]", "list(csv.DictReader(file)); [rows.remove(row) for row in rows if not all(row.values())]"),
    "The first row of data is missing. Is the header skipped twice? csv.DictReader reads it for you.": edit("values())]\n", "values())][1:]\n"),
})  # fmt: skip

hints(
    "image_batch",
    "Three things change: the type, the order of the axes, and the scale.",
    "Make a float32 tensor, move the axes with permute, and divide. reshape would give the right shape and scramble the pixels.",
    "permute lists, for each new axis, the old axis that goes there. On a tensor of shape (5, 6, 7), permute(2, 0, 1) gives (7, 5, 6). Your first axis stays where it is.",
)
mistakes("image_batch", {
    "The array is reshaped, which scrambles the pixels. The axes must be moved.": edit("permute(0, 3, 1, 2)", "reshape(len(images), -1, *images.shape[1:3])"),
    "Height and width have changed places. Swapping the channels with the rows moves the rows to the end.": edit("1, 2)", "2, 1)"),
    "The channels are still last.": edit(".permute(0, 3, 1, 2)", ""),
    "The axes are moved the opposite way. permute names, for each new axis, the old one that goes there.": edit("3, 1, 2", "2, 3, 1"),
    "The pixels still run up to 255.": edit(" / 255", ""),
    "The pixels are divided by 256. The largest byte is 255.": edit("255", "256"),
    "The pixels are divided by the brightest in this batch, so the scale would differ from batch to batch.": edit("255", "pixels.max()"),
    "The result must be a tensor of float32.": [edit("float32", "float64"), then(lambda batch: batch.numpy())],
    "The pixels are divided with //, which rounds every shade of grey down to 0.": edit("/ 255", "// 255"),
})  # fmt: skip

hints(
    "small_convnet",
    "Use the table above to follow one image through the layers. Write down its shape after each.",
    "Work out the side that is left after the second pooling. Then chain eight modules in an nn.Sequential. Each convolution takes as many channels as the stage before it gives.",
    "A side of 28 becomes 24, 12, 8 and then 4, so the last layer has 16 * 4 * 4 inputs. Do the same steps on side, with // for the poolings.",
)
mistakes("small_convnet", {
    "The last layer must get one flat row for each image, and have as many inputs as that row is long. Follow this side through the layers.": [
        edit("last_side**2", "16"),
        edit("16 * ", ""),
        edit("nn.Flatten(), ", ""),
        edit("((side - 4) // 2 - 4) // 2", "side // 4"),
    ],
    "The first convolution must take as many channels as the images have.": edit("(channels", "(1"),
    "The convolutions must have 8 and 16 kernels, each of 5 by 5.": edit("8, 5)", "5, 8)"),
    "A ReLU is missing. Each convolution is followed by one.": [
        edit("8, 5), nn.ReLU()", "8, 5)"),
        edit("16, 5), nn.ReLU()", "16, 5)"),
        edit("8, 5), nn.ReLU()", "8, 5)") + edit("16, 5), nn.ReLU()", "16, 5)"),
    ],
    "The pooling takes averages. The task asks for the largest of each block.": edit("MaxPool2d(2)]\n    second", "AvgPool2d(2)]\n    second") + edit("MaxPool2d(2)]\n    return", "AvgPool2d(2)]\n    return"),
    "The module ends in a softmax. It should return the logits themselves.": [edit(", k)", ", k), nn.Softmax(1)"), edit(", k)", ", k), nn.LogSoftmax(1)")],
    "The ReLU is applied to the logits too, so none can be negative.": edit(", k)", ", k), nn.ReLU()"),
    "The last layer has 10 outputs, whatever k is.": edit(", k)", ", 10)"),
    "The result must be a module.": edit("nn.Sequential(*first", "(*first"),
    "The convolutions must have a stride of 1. A square kernel needs just one size, and the number after it is the stride.": edit("8, 5)", "8, 5, 5)"),
})  # fmt: skip
