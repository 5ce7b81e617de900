# The bank for the final test, by lesson. Keep the wrong options about as long as the right one.
1:
  - ask: "Of 80 patients with a fracture, an X-ray finds 60. It also raises 20 false alarms among 200 without. What is its sensitivity?"
    right: "75%"
    wrong: ["90%", "30%", "25%"]
    why: "Sensitivity is out of those with the disease: 60 of 80."
  - ask: "A laboratory raises the level from which it calls a troponin positive. What happens?"
    right: "Sensitivity falls, and specificity rises"
    wrong: ["Sensitivity rises, and specificity falls", "Both sensitivity and specificity rise", "Neither changes, since the assay is the same"]
    why: "Fewer people are called positive, in both groups."
  - ask: "A test is positive in 70% of the diseased, and in 70% of everyone else. What is it worth?"
    right: "Nothing at all"
    wrong: ["It helps to rule the disease out", "It helps to rule the disease in", "That depends on the prevalence"]
    why: "A result that is equally common in both groups cannot change anyone's chance of disease."
  - ask: "One radiologist has sensitivity 90% and specificity 60%. Another has 60% and 90%. What can you conclude?"
    right: "They may differ only in threshold"
    wrong: ["The first is the more skilled reader", "The second is the more skilled reader", "They must have read different films"]
    why: "Both points can lie on one ROC curve."
2:
  - ask: "A test has sensitivity 90% and specificity 90%. One person in 100 has the disease. About what share of positive results are true?"
    right: "8%"
    wrong: ["50%", "81%", "90%"]
    why: "In 1,000 people there are 9 true positives and 99 false alarms, and 9 of 108 is 8%."
  - ask: "A test moves from a specialist clinic to screening, where the disease is much rarer. What happens to its positive predictive value?"
    right: "It falls"
    wrong: ["It rises", "It stays the same", "It becomes equal to the sensitivity"]
    why: "There are fewer true positives for each false alarm."
  - ask: "A patient's chance of disease is 20%. Her result has a likelihood ratio of 4. What is her chance now?"
    right: "50%"
    wrong: ["80%", "24%", "5%"]
    why: "A chance of 20% is odds of 1 to 4. Multiplied by 4, they are 4 to 4, which is 50%."
  - ask: "A study enrolled 100 patients with a disease and 100 without. Which of its figures is least likely to apply in general practice?"
    right: "The positive predictive value"
    wrong: ["The positive likelihood ratio", "The sensitivity", "The specificity"]
    why: "It reflects the study's prevalence of 50%, which the investigators chose."
3:
  - ask: "A test has an AUC of 0.85. What does that mean?"
    right: "It ranks a diseased patient above a healthy one 85% of the time"
    wrong: ["It gives the right diagnosis in 85% of the patients who are tested", "At its best threshold it finds 85% of the patients with the disease", "A patient with a positive result has an 85% chance of the disease"]
    why: "The AUC counts pairs in the right order. It is not a share of patients."
  - ask: "What is the AUC of tossing a coin?"
    right: "0.5"
    wrong: ["0", "0.25", "It depends on the prevalence"]
    why: "Its curve is the diagonal, which has half the square beneath it."
  - ask: "Two patients with cancer are rated 4 and 2. Two without are rated 3 and 1. What is the AUC?"
    right: "0.75"
    wrong: ["0.50", "0.60", "1.00"]
    why: "Of the four pairs, only the 2 against the 3 is in the wrong order."
  - ask: "What is plotted along the bottom of a usual ROC plot?"
    right: "The share of healthy people who test positive"
    wrong: ["The share of positive results that are false", "The share of diseased people who test negative", "The threshold from which a result is called positive"]
    why: "That is the false-positive rate, or 100% minus specificity."
4:
  - ask: "A cut-off has sensitivity 85% and specificity 70%. What is Youden's index?"
    right: "0.55"
    wrong: ["0.15", "0.78", "1.55"]
    why: "It is 0.85 + 0.70 − 1."
  - ask: "Missing a disease is a disaster, and a false alarm costs only a repeat blood test. Which cut-off do you want?"
    right: "One with very high sensitivity"
    wrong: ["One with very high specificity", "The one with the highest Youden's index", "The one nearest the top left corner"]
    why: "Here a miss is far worse than a false alarm. Youden's index and the nearest corner take no account of that."
  - ask: "A study of 60 patients picks the cut-off that does best in those 60. How will it do in similar new patients?"
    right: "Probably worse"
    wrong: ["Probably better", "Exactly as reported", "Better or worse, with equal chances"]
    why: "The cut-off won partly by luck, which will not be repeated."
  - ask: "A disease becomes rarer, and the harm of each mistake stays the same. High results mean disease. Which way should the cut-off move?"
    right: "Up"
    wrong: ["Down", "It should stay where it is", "To the point nearest the corner"]
    why: "False alarms now outnumber misses by more, so it pays to be stricter."
5:
  - ask: "Two tests were done on the same patients, and the intervals for their AUCs overlap. What follows?"
    right: "Nothing, without the interval for the difference"
    wrong: ["The two tests are equally accurate", "The difference between them cannot be significant", "The study had too few patients to compare them"]
    why: "Easy patients flatter both tests alike, so the difference is often known more precisely than either AUC."
  - ask: "A study of 200 patients gives an interval twice as wide as you want. About how many patients do you need?"
    right: "800"
    wrong: ["300", "400", "1,600"]
    why: "Halving the width takes four times as many."
  - ask: "A difference in AUC is 0.06, with a 95% interval from −0.02 to 0.14. Which summary is fair?"
    right: "The study is inconclusive"
    wrong: ["The tests are equally accurate", "The new test is the better one", "Any difference is too small to matter"]
    why: "The interval allows both a small loss and a large gain."
  - ask: "Two tests have the same AUC, but their curves cross. You need high specificity. Which do you choose?"
    right: "The one that is higher at the left of the plot"
    wrong: ["The one that is higher at the right of the plot", "Either, since their areas are the same", "The one that was studied in more patients"]
    why: "High specificity is at the left, and only that part of the curve will be used."
6:
  - ask: "All of a reader's measured points have false-positive rates under 10%. What is most of the AUC based on?"
    right: "An assumption about the rest of the curve"
    wrong: ["The cases that were given the highest ratings", "The prevalence of disease in the study", "The reader's false alarms"]
    why: "Beyond the last operating point, the curve is drawn and not measured."
  - ask: "A fitted ROC curve dips under the diagonal, far from any measured point. Why?"
    right: "The model was carried beyond the data"
    wrong: ["The reader is worse than guessing there", "The diseased and healthy labels were swapped", "The study had too many healthy patients"]
    why: "Nothing was measured there, so the dip comes from the shape that the model assumes."
  - ask: "A patient has a nodule in the left lung. A reader marks a vessel in the right lung, and calls the film positive. What does an ordinary ROC analysis count?"
    right: "A true positive"
    wrong: ["A false positive", "A false negative", "Both a miss and a false alarm"]
    why: "It asks only whether the patient was called positive, and ignores localisation."
  - ask: "A reader sees a lesion clearly, but wrongly decides that it is benign. Which task has failed?"
    right: "Characterisation"
    wrong: ["Detection", "Localisation", "Calibration"]
    why: "She noticed it and knew where it was, but misjudged what it was."
7:
  - ask: "A new test finds 5 more cancers and raises 100 more false alarms. When is it the better test?"
    right: "If a find is worth more than 20 false alarms"
    wrong: ["If a find is worth fewer than 20 false alarms", "If its AUC is higher than the old test's", "Never, since it makes more mistakes in all"]
    why: "The break-even weight is 100 ÷ 5."
  - ask: "A test gains 8 points of sensitivity and loses 2 of specificity. Where is it most likely to do net harm?"
    right: "In screening, where the disease is rare"
    wrong: ["In a clinic, where the disease is common", "Wherever a miss is very serious", "Nowhere, since 8 is more than 2"]
    why: "The 2 points apply to the many healthy people, and the 8 only to the few who are ill."
  - ask: "When do Halligan and colleagues think that the AUC is most useful?"
    right: "Early on, for a test that needs no reader"
    wrong: ["When deciding whether to adopt a test in screening", "When explaining a result to a patient", "When readers score most of the cases zero"]
    why: "At that stage no threshold or setting has been chosen."
  - ask: "With one threshold, a marker raises sensitivity by 9 points and lowers specificity by 4. What is its net reclassification improvement?"
    right: "5%"
    wrong: ["13%", "9%", "It depends on the prevalence"]
    why: "It is the gain less the loss: 9 − 4 = 5. It ignores the prevalence and the harms, which is its weakness."
8:
  - ask: "Six readers each read the same 50 cases. The authors analyse 300 independent observations. What is wrong with their interval?"
    right: "It is too narrow"
    wrong: ["It is too wide", "It is centred too high", "Nothing, if the readers did not confer"]
    why: "There are still only 50 patients, and only six readers."
  - ask: "Which analysis of a reader study speaks for the radiologists at your own hospital?"
    right: "Random readers and random cases"
    wrong: ["Fixed readers and random cases", "All the reads pooled together", "The best reader's results alone"]
    why: "Your radiologists are new readers, so the study's must be treated as a sample."
  - ask: "A study has 3 readers, who disagree, and 2,000 cases. What would narrow its interval most?"
    right: "More readers"
    wrong: ["More cases", "Reading every case twice", "A finer rating scale"]
    why: "More cases cannot remove the doubt about other readers."
  - ask: "Why do different readers of the same films tend to make the same mistakes?"
    right: "A subtle case is subtle for everyone"
    wrong: ["They all use exactly the same threshold", "They all have exactly the same skill", "They do not, unless they have conferred"]
    why: "That is why their reads are not independent observations."
9:
  - ask: "Equally skilled doctors use different thresholds. Where is their average point?"
    right: "Below their ROC curve"
    wrong: ["On their ROC curve", "Above their ROC curve", "On the diagonal"]
    why: "An average lies on the straight line between points, and the curve bows above that line."
  - ask: "What is a fair way to compare an algorithm with doctors who each say yes or no?"
    right: "Compare sensitivities at each doctor's own specificity"
    wrong: ["See whether its curve passes above the doctors' average point", "Compare its AUC with the share that the doctors get right", "Compare its best sensitivity with the doctors' average one"]
    why: "That compares like with like, whatever threshold each doctor uses."
  - ask: "An algorithm may be at most 5 points less sensitive than doctors. Its lead is 0 points (95% interval −3 to 3). What has been shown?"
    right: "It is good enough"
    wrong: ["It is better than the doctors", "It is exactly as good as the doctors", "Nothing, since the interval includes zero"]
    why: "The whole interval lies above the margin of −5."
  - ask: "An algorithm beats a group of readers who are mostly trainees. What do you ask for?"
    right: "A curve for each level of experience"
    wrong: ["The average point of all the readers", "A larger number of trainees", "The algorithm's accuracy on its training cases"]
    why: "It may beat the trainees and still trail the consultants."
10:
  - ask: "A paper reports a sensitivity of 93% in 20 patients with the disease. What should you notice?"
    right: "No whole number of patients gives 93%"
    wrong: ["The test is good enough to rule out the disease", "The specificity must be 7%", "The sample is large enough to trust"]
    why: "Of 20 patients, 18 is 90% and 19 is 95%."
  - ask: "When should a study's main measure and cut-off be chosen?"
    right: "Before the results are seen"
    wrong: ["Once the ROC curve has been drawn", "After trying several, to find the clearest", "When the reviewers have given their views"]
    why: "A choice made afterwards is flattered by chance."
  - ask: "A study has 300 lesions from 60 patients. How should they be analysed?"
    right: "All of them, allowing for shared patients"
    wrong: ["All of them, as 300 independent cases", "Only the clearest lesion from each patient", "Only the patients who have a single lesion"]
    why: "Lesions in one patient are alike, so treating them as independent makes intervals too narrow."
  - ask: "A study of 40 patients with a disease and 40 without reports an AUC of 0.80, with a 95% interval from 0.79 to 0.81. What do you think?"
    right: "The interval is too narrow to be right"
    wrong: ["The AUC has been measured very precisely", "The test must have a very high specificity", "The interval is too wide to be of use"]
    why: "A study of that size gives an interval about ten times as wide."
11:
  - ask: "A study compares patients who have advanced disease with healthy volunteers. What happens to its figures?"
    right: "Both sensitivity and specificity are too high"
    wrong: ["Sensitivity is too high, and specificity too low", "Both sensitivity and specificity are too low", "Only the predictive values are affected"]
    why: "It has left out the mild cases and the look-alikes."
  - ask: "All positive results are biopsied, but few negative ones. Unbiopsied patients are left out. What happens?"
    right: "Sensitivity is too high, and specificity too low"
    wrong: ["Sensitivity is too low, and specificity too high", "Both sensitivity and specificity are too high", "Both are right, but their intervals are wider"]
    why: "Misses and true negatives both vanish from the table."
  - ask: "The final diagnosis is made by someone who knows the result of the test under study. How will the test look?"
    right: "Better than it is"
    wrong: ["Worse than it is", "Just as it is", "More sensitive, but less specific"]
    why: "Doubtful cases are settled in the test's favour."
  - ask: "A biased study is repeated in the same way with ten times as many patients. What changes?"
    right: "The interval narrows, and the bias remains"
    wrong: ["The interval narrows, and the bias shrinks", "The bias shrinks, and the interval stays the same", "The interval widens to take in the truth"]
    why: "More patients reduce the play of chance, but the same design makes the same error."
12:
  - ask: "Every risk that a score gives is halved by mistake. What happens?"
    right: "Its calibration changes, and its AUC does not"
    wrong: ["Its AUC changes, and its calibration does not", "Both its AUC and its calibration change", "Neither its AUC nor its calibration changes"]
    why: "The patients stay in the same order."
  - ask: "Of 200 patients who were each given a risk of 30%, 20 had the disease. What does that show?"
    right: "The score overstates their risk"
    wrong: ["The score understates their risk", "The score is well calibrated for them", "The score has a low AUC"]
    why: "It predicted 60 cases, and there were 20."
  - ask: "You treat from a risk of 10%. How many needless treatments are you accepting for each one that is needed?"
    right: "9"
    wrong: ["1", "10", "90"]
    why: "Of ten patients at that risk, one is ill and nine are not."
  - ask: "At your threshold, a score's decision curve lies below the line for treating everybody. What should you do?"
    right: "Prefer treating everybody to using the score"
    wrong: ["Use the score, provided that its AUC is above 0.7", "Use the score, provided that its line is above zero", "Change your threshold to one where the score wins"]
    why: "Choose the highest line at your threshold. The threshold comes from the harms, and not from the plot."
13:
  - ask: "In a review, the studies with higher sensitivity have lower specificity. What is the likeliest reason?"
    right: "They used lower thresholds"
    wrong: ["They enrolled more patients", "They had more skilful readers", "They had a higher prevalence"]
    why: "A lower threshold finds more disease and raises more false alarms. In a review this is called the threshold effect."
  - ask: "Which part of a review best shows how a test may do in your own hospital?"
    right: "The prediction region"
    wrong: ["The confidence region", "The summary point", "The largest study"]
    why: "The confidence region describes only the average hospital."
  - ask: "A review grows from 15 studies to 60, and hospitals really do differ. What happens?"
    right: "The confidence region shrinks far more than the prediction region"
    wrong: ["The prediction region shrinks far more than the confidence region", "Both of the regions shrink to about a quarter of their width", "Neither region shrinks, since the hospitals still differ"]
    why: "More studies pin down the average, but do not make hospitals alike."
  - ask: "A review has three very large studies, which disagree. Why is its confidence region wide?"
    right: "Three hospitals say little about all hospitals"
    wrong: ["Large studies always give wider intervals", "Each study's own result is very uncertain", "The reviewers must have used the wrong model"]
    why: "The number of studies sets the limit, however many patients each has."
